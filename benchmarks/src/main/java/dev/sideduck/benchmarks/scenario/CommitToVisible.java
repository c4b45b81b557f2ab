package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.Backlog;
import dev.sideduck.benchmarks.data.DuckDbCopy;
import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.data.Trickle;
import dev.sideduck.benchmarks.debezium.DebeziumProcess;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Samples;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.ScratchDirectory;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Commit to visible, and the CPU it takes, under a steady trickle of one-row updates with random keys. */
final class CommitToVisible {
    private static final List<Integer> RATES = List.of(100, 1000);
    private static final double PROBES_PER_SECOND = 20;
    private static final String BASELINE = "Debezium into DuckDB";
    private static final String LARGE = "Sideduck, ten times the rows";
    private static final String WORN = LARGE + ", each updated once";
    private static final String MEDIAN = ", median";
    private static final String P99 = ", p99";

    private final RunOptions plan;
    private final long rows;
    private final Map<Integer, Section> sections = new LinkedHashMap<>();

    CommitToVisible(RunOptions plan, Report report) {
        this.plan = plan;
        rows = plan.size().of(10_000_000);
        for (int rate : RATES) {
            sections.put(
                    rate,
                    report.section(String.format(
                            Locale.ROOT, "Commit to visible: %,d transactions/s on %,d rows", rate, rows)));
        }
    }

    void againstDebezium() throws Exception {
        try (Source source = new Source()) {
            sideduck(source, SIDEDUCK, rows, false);
            if (plan.baselines()) {
                debezium(source);
            }
        }
        compare(SIDEDUCK, BASELINE, 2);
    }

    void againstSmallerTable() throws Exception {
        try (Source source = new Source()) {
            sideduck(source, SIDEDUCK, rows, false);
        }
        try (Source source = new Source()) {
            sideduck(source, LARGE, rows * 10, true);
        }
        compare(LARGE, SIDEDUCK, 0.5);
        compare(WORN, SIDEDUCK, 0.5);
    }

    private void compare(String subject, String baseline, double target) {
        for (Section section : sections.values()) {
            section.compare(subject + MEDIAN, baseline + MEDIAN, target);
            section.compare(subject + P99, baseline + P99, target);
        }
    }

    private void sideduck(Source source, String name, long tableRows, boolean thenWorn) throws Exception {
        source.load(Source.TABLE, Shape.NARROW, tableRows);
        source.settle();
        try (SidecarDriver sidecar = plan.sidecar(source)) {
            try (Follower.Queried follower = new Follower.Queried(sidecar.start())) {
                measure(source, tableRows, name, follower);
            }
            if (thenWorn) {
                sidecar.process().process().terminate();
                Backlog.scatteredUpdates(tableRows).write(source);
                source.settle();
                try (Follower.Queried follower =
                        new Follower.Queried(sidecar.start().awaitIdle())) {
                    measure(source, tableRows, WORN, follower);
                }
            }
            sidecar.assertExact();
        }
    }

    private void debezium(Source source) throws Exception {
        try (ScratchDirectory state = new ScratchDirectory("debezium")) {
            DuckDbCopy.create(source, DebeziumProcess.duckDbFile(state.path()));
            Stopwatch stopwatch = Stopwatch.forBinlog(source);
            try (DebeziumProcess debezium = DebeziumProcess.apply(source, state.path())) {
                stopwatch.awaitBeginning(debezium.process());
                measure(source, rows, BASELINE, new Follower.Committed(debezium));
            }
            String sql = "SELECT COUNT(*), SUM(quantity), SUM(quantity * (id % 1000)), SUM(amount) FROM t";
            try (Connection duckdb = DuckDbCopy.open(DebeziumProcess.duckDbFile(state.path()))) {
                if (!RunSql.rows(duckdb, sql).equals(RunSql.rows(source.connection(), sql))) {
                    throw new AssertionError("The baseline's copy differs from MySQL");
                }
            }
        }
    }

    private void measure(Source source, long tableRows, String name, Follower follower) throws Exception {
        Duration window = plan.size().window();
        for (Map.Entry<Integer, Section> entry : sections.entrySet()) {
            int rate = entry.getKey();
            Section section = entry.getValue();
            delays(source, tableRows, rate, follower, window.dividedBy(2));
            for (int run = 0; run < plan.runs(); run++) {
                // CPU is read without probes, since the queries that look for them cost some.
                Usage before = Usage.of(follower.pid());
                try (Trickle trickle = new Trickle(
                        source, rate, (connection, random) -> Trickle.updateRandomRow(connection, random, tableRows))) {
                    double seconds = Stopwatch.seconds(() -> Thread.sleep(window.toMillis() / 2));
                    Usage used = Usage.of(follower.pid()).since(before);
                    section.add(name + ", CPU", Unit.PERCENT_OF_A_CORE, 100 * used.cpuSeconds() / seconds, used);
                    section.add(name + ", rate written", Unit.TRANSACTIONS_PER_SECOND, trickle.finish());
                }
                Samples delays = delays(source, tableRows, rate, follower, window);
                section.add(name + MEDIAN, Unit.MILLISECONDS, delays.median());
                section.add(name + P99, Unit.MILLISECONDS, delays.quantile(0.99));
            }
        }
    }

    private static Samples delays(Source source, long tableRows, int rate, Follower follower, Duration window)
            throws InterruptedException {
        Probes probes = new Probes(source.connection());
        try (Trickle trickle = new Trickle(source, rate, (connection, random) -> {
            if (random.nextDouble() < PROBES_PER_SECOND / rate) {
                probes.write(connection);
            } else {
                Trickle.updateRandomRow(connection, random, tableRows);
            }
        })) {
            follower.watch(probes, Instant.now().plus(window));
            trickle.finish();
        }
        // Once this last one is seen, nothing is still on its way.
        probes.write(source.connection());
        follower.watch(probes, Instant.now().plusMillis(200));
        return probes.delays(follower.sightings(probes));
    }
}
