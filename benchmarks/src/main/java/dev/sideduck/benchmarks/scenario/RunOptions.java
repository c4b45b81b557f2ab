package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.testkit.SideduckProcess;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What the command line asked for.
 *
 * @param baselines false to measure only Sideduck
 * @param flags for Sideduck's {@code run}
 * @param jvmOptions for Sideduck's JVM
 * @param only finds the names of the parts of a sweep that are to run
 */
public record RunOptions(
        Size size, int runs, boolean baselines, Map<String, String> flags, List<String> jvmOptions, Pattern only) {
    /** A sidecar for the source that has not been started. */
    SidecarDriver sidecar(Source source) {
        SideduckProcess process = new SideduckProcess(source.server().sourceUrl(Source.DATABASE));
        // Debezium runs without TLS too.
        process.flag("--source-ssl-mode", "DISABLED");
        flags.forEach((name, value) -> process.flag("--" + name, value));
        return new SidecarDriver(process.jvmOptions(jvmOptions.toArray(String[]::new)), source);
    }
}
