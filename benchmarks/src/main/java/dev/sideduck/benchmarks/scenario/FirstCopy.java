package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.DEBEZIUM;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.debezium.DebeziumProcess;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.ScratchDirectory;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * From an empty data directory to a committed, queryable copy.
 *
 * @param target the rate to reach, in times that of the {@code baseline}
 */
record FirstCopy(String what, String baseline, double target, Consumer<Source> loader) implements Scenario {
    static final String SCAN = "Connector/J scan, no cell read";
    static final double SHARE_OF_SCAN = 0.7;

    static FirstCopy of(String what, Shape shape, long rows) {
        return new FirstCopy(what, SCAN, SHARE_OF_SCAN, source -> source.load(Source.TABLE, shape, rows));
    }

    /** Tables of 100 narrow rows. */
    static void loadSmallTables(Source source, long tables) {
        for (int table = 0; table < tables; table++) {
            source.load("t" + table, Shape.NARROW, 100);
        }
    }

    @Override
    public void run(RunOptions plan, Report report) throws Exception {
        try (Source source = new Source()) {
            loader.accept(source);
            source.settle();
            long rows = source.rows();
            Section section = report.section(String.format(Locale.ROOT, "First copy: %s, %,d rows", what, rows));
            for (int run = 0; run < plan.runs(); run++) {
                sideduck(plan.sidecar(source), rows, section, run == 0);
                if (plan.baselines()) {
                    debezium(source, rows, section);
                    scan(source, rows, section);
                }
            }
            section.compare(SIDEDUCK, baseline, target);
            section.compare(SIDEDUCK + Stopwatch.FROM_LAUNCH, DEBEZIUM + Stopwatch.FROM_LAUNCH);
            section.compare(SIDEDUCK, baseline.equals(SCAN) ? DEBEZIUM : SCAN);
        }
    }

    private static void sideduck(SidecarDriver sidecar, long rows, Section section, boolean check) throws SQLException {
        try (sidecar) {
            List<String> oneTable = sidecar.source().tables().subList(0, 1);
            Stopwatch stopwatch = Stopwatch.forCopy(sidecar.source());
            ChildProcess process = sidecar.process().launch().process();
            stopwatch.awaitBeginning(process);
            sidecar.awaitFresh(oneTable);
            stopwatch.record(section, SIDEDUCK, rows, Instant.now(), process);
            if (check) {
                sidecar.assertExact();
            }
        }
    }

    private static void debezium(Source source, long rows, Section section) {
        try (ScratchDirectory state = new ScratchDirectory("debezium")) {
            Stopwatch stopwatch = Stopwatch.forCopy(source);
            try (DebeziumProcess debezium = DebeziumProcess.snapshot(source, state.path(), rows)) {
                stopwatch.awaitBeginning(debezium.process());
                stopwatch.record(
                        section, DEBEZIUM, rows, debezium.awaitRecords(SidecarDriver.TIMEOUT), debezium.process());
            }
        }
    }

    private static void scan(Source source, long rows, Section section) throws Exception {
        List<String> tables = source.tables();
        try (Connection connection = source.server().connect(Source.DATABASE, Jdbc.BINARY_PROTOCOL)) {
            double seconds = Stopwatch.seconds(() -> {
                long read = 0;
                for (String table : tables) {
                    read += Jdbc.stream(connection, "SELECT * FROM " + table);
                }
                Jdbc.require(rows, read, "Rows scanned");
            });
            section.add(SCAN, Unit.ROWS_PER_SECOND, rows / seconds);
        }
    }
}
