package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.data.Trickle;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Samples;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * An application that writes to many tables: each transaction updates a row in three of them. One reader asks for a
 * fresh row five times a second.
 *
 * @param cpuLimit the target, in percent of a core
 * @param medianLimit the target for a fresh read in milliseconds, and a quarter of that for its p99
 * @param dashboards whether a crowd of readers is measured too
 */
record BusySchema(int tables, int rate, double cpuLimit, double medianLimit, boolean dashboards) implements Scenario {
    private static final long ALL_ROWS = 2_000_000;
    private static final long READ_PAUSE_NANOS = Duration.ofMillis(200).toNanos();
    private static final String CPU = "CPU";
    private static final String MEDIAN = "Fresh read, median";
    private static final String P99 = "Fresh read, p99";
    private static final String QUIET = Crowd.CLIENTS + " dashboards, no writes";
    private static final String BUSY = Crowd.CLIENTS + " dashboards, beside the writes";

    @Override
    public void run(RunOptions plan, Report report) throws Exception {
        long rows = plan.size().of(ALL_ROWS) / tables;
        Duration window = plan.size().window();
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            for (int table = 0; table < tables; table++) {
                source.load("t" + table, Shape.NARROW, rows);
            }
            source.settle();
            sidecar.start();
            Section section = report.section(
                    String.format(Locale.ROOT, "%,d transactions/s over %,d tables of %,d rows", rate, tables, rows));
            if (dashboards) {
                crowd(sidecar, window);
                for (int run = 0; run < plan.runs(); run++) {
                    section.add(QUIET, Unit.QUERIES_PER_SECOND, crowd(sidecar, window));
                }
            }
            try (Trickle trickle = new Trickle(source, rate, (connection, random) -> write(connection, random, rows))) {
                freshReads(sidecar, window);
                for (int run = 0; run < plan.runs(); run++) {
                    measureReader(sidecar, window, section);
                }
                for (int run = 0; dashboards && run < plan.runs(); run++) {
                    section.add(BUSY, Unit.QUERIES_PER_SECOND, crowd(sidecar, window));
                }
                section.add("Rate written", Unit.TRANSACTIONS_PER_SECOND, trickle.finish());
            }
            sidecar.assertExact();
            section.compareWithLimit(CPU, cpuLimit);
            section.compareWithLimit(MEDIAN, medianLimit);
            section.compareWithLimit(P99, 4 * medianLimit);
            section.compare(BUSY, QUIET, 1 / 1.5);
        }
    }

    /** The first row of each table is left to the reader. */
    private void write(Connection connection, Random random, long rows) {
        StringBuilder sql = new StringBuilder("BEGIN; ");
        for (int update = 0; update < 3; update++) {
            sql.append("UPDATE t%s SET quantity = quantity + 1 WHERE id = %s; "
                    .formatted(random.nextInt(tables), random.nextLong(2, rows + 1)));
        }
        RunSql.execute(connection, sql + "COMMIT");
    }

    private static void measureReader(SidecarDriver sidecar, Duration window, Section section) throws SQLException {
        Usage before = sidecar.usage();
        long start = System.nanoTime();
        Samples millis = freshReads(sidecar, window);
        Usage used = sidecar.usage().since(before);
        section.add(CPU, Unit.PERCENT_OF_A_CORE, 100 * used.cpuSeconds() * 1e9 / (System.nanoTime() - start), used);
        section.add(MEDIAN, Unit.MILLISECONDS, millis.median());
        section.add(P99, Unit.MILLISECONDS, millis.quantile(0.99));
    }

    /** Each read has to show a write that was made just before it. */
    private static Samples freshReads(SidecarDriver sidecar, Duration window) throws SQLException {
        Samples millis = new Samples();
        try (Connection reader = sidecar.connect()) {
            for (long end = System.nanoTime() + window.toNanos(); System.nanoTime() < end; ) {
                sidecar.source().execute("UPDATE t0 SET quantity = " + millis.count() + " WHERE id = 1");
                long asked = System.nanoTime();
                String seen = RunSql.value(reader, "SELECT /*+ FRESH */ quantity FROM t0 WHERE id = 1");
                long answered = System.nanoTime();
                Jdbc.require(millis.count(), Long.parseLong(seen), "A fresh read");
                millis.add((answered - asked) / 1e6);
                LockSupport.parkNanos(asked + READ_PAUSE_NANOS - answered);
            }
        }
        return millis;
    }

    /** Each dashboard joins three tables of its own choice, on columns that the writes leave alone. */
    private double crowd(SidecarDriver sidecar, Duration window) throws Exception {
        Random random = new Random(1);
        return Crowd.answersPerSecond(
                () -> {
                    String sql =
                            ("SELECT a.status, COUNT(*), SUM(b.amount), MAX(c.due) FROM t%s a JOIN t%s b USING (id)"
                                            + " JOIN t%s c USING (id) GROUP BY a.status ORDER BY a.status")
                                    .formatted(random.nextInt(tables), random.nextInt(tables), random.nextInt(tables));
                    return new Crowd.JdbcClient(
                            sidecar.connect(), sql, RunSql.rows(sidecar.source().connection(), sql));
                },
                window);
    }
}
