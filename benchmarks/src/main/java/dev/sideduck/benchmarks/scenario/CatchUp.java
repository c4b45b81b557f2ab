package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.DEBEZIUM;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.Backlog;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.debezium.DebeziumProcess;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.ScratchDirectory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * A stopped copy starts again and works off a backlog. Each run starts from the same saved state.
 *
 * @param target the rate to reach, in times Debezium's
 * @param serverOptions for the source
 * @param history whether Sideduck also keeps each change
 */
record CatchUp(String what, double target, Backlog backlog, List<String> serverOptions, boolean history)
        implements Scenario {
    /** Debezium refuses to start on a server with this option. */
    static final String MINIMAL_IMAGES = "--binlog-row-image=MINIMAL";

    /** A one-row table whose change gives Debezium a position to start from. */
    private static final String MARKER = "marker";

    CatchUp(String what, double target, Backlog backlog, String... serverOptions) {
        this(what, target, backlog, List.of(serverOptions), false);
    }

    @Override
    public void run(RunOptions plan, Report report) throws Exception {
        boolean withDebezium = plan.baselines() && !serverOptions.contains(MINIMAL_IMAGES);
        try (Source source = new Source(serverOptions.toArray(String[]::new));
                ScratchDirectory sideduckState = new ScratchDirectory("sideduck-saved");
                ScratchDirectory debeziumState = new ScratchDirectory("debezium-saved")) {
            backlog.load(source);
            source.execute(
                    "CREATE TABLE " + MARKER + " (id INT PRIMARY KEY, n INT)",
                    "INSERT INTO " + MARKER + " VALUES (1, 0)");
            if (withDebezium) {
                saveDebezium(source, debeziumState.path());
            }
            saveSideduck(sidecar(plan, source), sideduckState.path());
            NativeReplica replica = NativeReplica.fromNow(source, backlog::load);
            long changes = backlog.write(source);
            source.settle();

            Section section = report.section(String.format(Locale.ROOT, "Catch-up: %s, %,d changes", what, changes));
            for (int run = 0; run < plan.runs(); run++) {
                sideduck(sidecar(plan, source), sideduckState.path(), changes, section, run == 0);
                if (withDebezium) {
                    debezium(source, debeziumState.path(), changes, section);
                }
                if (plan.baselines() && backlog instanceof Backlog.Oltp) {
                    replica.measure(changes, section);
                }
            }
            section.compare(SIDEDUCK, DEBEZIUM, target);
            section.compare(SIDEDUCK + Stopwatch.FROM_LAUNCH, DEBEZIUM + Stopwatch.FROM_LAUNCH);
            section.compare(SIDEDUCK, NativeReplica.NAME, 2);
        }
    }

    private SidecarDriver sidecar(RunOptions plan, Source source) {
        SidecarDriver sidecar = plan.sidecar(source);
        if (history) {
            sidecar.process().config("tables: [{name: bench.*, history: true}]");
        }
        return sidecar;
    }

    private static void saveSideduck(SidecarDriver sidecar, Path saved) throws InterruptedException {
        try (sidecar) {
            sidecar.start().awaitIdle().process().process().terminate();
            copy(sidecar.process().dataDirectory(), saved);
        }
    }

    /** Debezium stores a position only with a record, so it is given one. */
    private static void saveDebezium(Source source, Path saved) {
        Stopwatch stopwatch = Stopwatch.forBinlog(source);
        try (DebeziumProcess debezium = DebeziumProcess.position(source, saved)) {
            stopwatch.awaitBeginning(debezium.process());
            source.execute("UPDATE " + MARKER + " SET n = 1");
            debezium.awaitRecords(Await.PATIENCE);
            debezium.process().terminate();
        }
    }

    private static void sideduck(SidecarDriver sidecar, Path saved, long changes, Section section, boolean check)
            throws SQLException {
        try (sidecar) {
            copy(saved, sidecar.process().dataDirectory());
            List<String> tables = sidecar.source().tables();
            Stopwatch stopwatch = Stopwatch.forBinlog(sidecar.source());
            ChildProcess process = sidecar.process().launch().process();
            stopwatch.awaitBeginning(process);
            sidecar.awaitFresh(tables);
            stopwatch.record(section, SIDEDUCK, changes, Instant.now(), process);
            for (var table : sidecar.process().status().path("tables")) {
                Jdbc.require(1, table.path("copies").asLong(), "Full copies of " + table.path("name"));
            }
            if (check) {
                sidecar.assertExact();
            }
        }
    }

    private static void debezium(Source source, Path saved, long changes, Section section) {
        try (ScratchDirectory state = new ScratchDirectory("debezium")) {
            copy(saved, state.path());
            Stopwatch stopwatch = Stopwatch.forBinlog(source);
            try (DebeziumProcess debezium = DebeziumProcess.stream(source, state.path(), changes)) {
                stopwatch.awaitBeginning(debezium.process());
                stopwatch.record(
                        section, DEBEZIUM, changes, debezium.awaitRecords(SidecarDriver.TIMEOUT), debezium.process());
            }
        }
    }

    private static void copy(Path from, Path to) {
        Programs.output(List.of("cp", "-Rp", from + "/.", to.toString()), "");
    }
}
