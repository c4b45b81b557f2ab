package dev.sideduck.benchmarks.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a process has used since it started, as Linux accounts for it. */
public record Usage(double cpuSeconds, double peakMebibytes, double residentMebibytes) {
    public static Usage of(long pid) {
        long cpuNanos = ProcessHandle.of(pid)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow(() -> new IllegalStateException("Process " + pid + " has ended"))
                .toNanos();
        try {
            String status = Files.readString(Path.of("/proc/" + pid + "/status"));
            return new Usage(cpuNanos / 1e9, mebibytes(status, "VmHWM:"), mebibytes(status, "VmRSS:"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double mebibytes(String status, String field) {
        String line = status.lines()
                .filter(text -> text.startsWith(field))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
    }

    /** The same, counting only the CPU time since an earlier reading. */
    public Usage since(Usage earlier) {
        return new Usage(cpuSeconds - earlier.cpuSeconds, peakMebibytes, residentMebibytes);
    }
}
