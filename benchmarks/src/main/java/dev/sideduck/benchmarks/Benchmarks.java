package dev.sideduck.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.scenario.RunOptions;
import dev.sideduck.benchmarks.scenario.Scenario;
import dev.sideduck.benchmarks.scenario.Scenarios;
import dev.sideduck.benchmarks.scenario.Size;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "./sideduck benchmark",
        description = "Measures Sideduck beside its baselines, checks the results against MySQL, and writes a report.",
        sortOptions = false)
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields.
public final class Benchmarks implements Callable<Integer> {
    @Parameters(
            paramLabel = "SCENARIO",
            completionCandidates = ScenarioNames.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--size", description = "tiny, quick (the default) or full.")
    private Size size = Size.QUICK;

    @Option(names = "--runs", description = "Repetitions of each measurement. Default: 3, or 1 at the tiny size.")
    private @Nullable Integer runs;

    @Option(names = "--no-baselines", description = "Leaves the slow baselines out, for tuning.")
    private boolean noBaselines;

    @Option(names = "--only", paramLabel = "REGEX", description = "Narrows the sweep, as in JSON_ or sorting.")
    private String only = "";

    @Option(names = "--flag", paramLabel = "NAME=VALUE", description = "A flag for Sideduck, such as memory=2GiB.")
    private Map<String, String> flags = new LinkedHashMap<>();

    @Option(names = "--jvm", paramLabel = "OPTION", description = "An option for Sideduck's JVM, such as a profiler's.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--report", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}")
    private Path file = Path.of("target", "benchmarks.md");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this text.")
    boolean help;

    private final String commandLine;

    private Benchmarks(String[] arguments) {
        commandLine = ("./sideduck benchmark " + String.join(" ", arguments)).strip();
    }

    public static void main(String[] arguments) {
        // A container's network and accounting would distort the figures.
        System.setProperty("sideduck.docker", "false");
        System.exit(new CommandLine(new Benchmarks(arguments))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Map<String, Scenario> all = Scenarios.at(size);
        if (!all.keySet().containsAll(names) || (runs != null && runs < 1)) {
            System.err.println("Give --runs 1 or more, and scenarios from: " + String.join(", ", all.keySet()));
            return 2;
        }
        RunOptions plan = new RunOptions(
                size,
                runs == null ? size.runs() : runs,
                !noBaselines,
                flags,
                jvmOptions,
                Pattern.compile(only, Pattern.CASE_INSENSITIVE));
        Report report = new Report(setting());
        Files.createDirectories(file.toAbsolutePath().resolve("..").normalize());
        for (String name : names.isEmpty() ? all.keySet() : names) {
            System.err.println("Preparing " + name + "...");
            report.record(name, () -> Objects.requireNonNull(all.get(name)).run(plan, report));
            Files.writeString(file, report.markdown());
        }
        System.out.print(report.markdown());
        System.err.println("\nThe report is in " + file);
        return report.hasFailures() ? 1 : 0;
    }

    private String setting() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return "`%s` on %s: %s %s cores and %s GiB, shared by MySQL 9, the clients and the process under test; Java %s."
                .formatted(
                        commandLine,
                        LocalDate.now(ZoneOffset.UTC),
                        system.getAvailableProcessors(),
                        system.getArch(),
                        Math.round(system.getTotalMemorySize() / (double) (1L << 30)),
                        System.getProperty("java.version"));
    }

    static final class ScenarioNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Scenarios.at(Size.TINY).keySet().iterator();
        }
    }
}
