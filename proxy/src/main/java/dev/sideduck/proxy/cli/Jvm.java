package dev.sideduck.proxy.cli;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.sideduck.replicator.SetupException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.c.jni.JniWrapper;
import org.slf4j.LoggerFactory;

/** Does in the process what would otherwise take flags for {@code java}. */
final class Jvm {
    private static final Pattern UNPACKED =
            Pattern.compile("/.*/(libduckdb_java\\d+\\.so|jnilib-\\d+\\.tmp)$", Pattern.MULTILINE);
    private static final long HEAP_CHECK_NANOS = 250_000_000;

    private Jvm() {}

    /** From JDK 24 on, Arrow's use of Unsafe prints a warning that no manifest entry turns off. */
    static void silenceUnsafeWarning() {
        try {
            Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            warned.setAccessible(true);
            warned.setBoolean(null, true);
        } catch (ReflectiveOperationException olderJdk) {
            // It has no such warning.
        }
    }

    /** Unpacking DuckDB's library is the longest step of start-up, so it runs beside the others. */
    static void loadLibrariesEarly() {
        daemon("load-duckdb", () -> {
            try {
                Class.forName("org.duckdb.DuckDBNative");
            } catch (ClassNotFoundException | LinkageError e) {
                // loadLibraries meets the same failure, and reports it.
            }
        });
    }

    /** Loads the native libraries and deletes their unpacked files, which a hard kill would otherwise leave behind. */
    static void loadLibraries() {
        try {
            JniWrapper.get();
            Class.forName("org.duckdb.DuckDBNative");
        } catch (ClassNotFoundException | LinkageError | IllegalStateException e) {
            throw new SetupException(
                    "DuckDB's library cannot be loaded (" + e + "). It needs glibc, and 80 MB in a temporary folder"
                            + " that allows execution; choose one with -Djava.io.tmpdir=DIR.",
                    e);
        }
        try {
            for (Matcher library = UNPACKED.matcher(Files.readString(Path.of("/proc/self/maps"))); library.find(); ) {
                Files.deleteIfExists(Path.of(library.group()));
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Jvm.class).debug("The unpacked libraries stay until exit: {}", e.toString());
        }
    }

    /** Without {@code -Xmx} the heap grows far past its live data. A full collection gives the excess back. */
    static void keepHeapWithin(long bytes) {
        if (Runtime.getRuntime().maxMemory() <= bytes) {
            return;
        }
        daemon("heap-guard", () -> {
            HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            options.setVMOption("MinHeapFreeRatio", "20");
            options.setVMOption("MaxHeapFreeRatio", "60");
            while (true) {
                long began = System.nanoTime();
                if (Runtime.getRuntime().totalMemory() > bytes) {
                    System.gc();
                }
                // So that collecting never takes over a twentieth of the time.
                LockSupport.parkNanos(Math.max(HEAP_CHECK_NANOS, 20 * (System.nanoTime() - began)));
            }
        });
    }

    static void daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }
}
