package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.data.Trickle;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Random;

/** Whether memory stays flat and the file small through half an hour of updates beside long-running readers. */
record Soak(SidecarDriver sidecar, Duration period) {
    private static final int PERIODS = 60;
    private static final int ROWS_PER_TRANSACTION = 50;
    private static final String EARLY = "Resident memory, second quarter";
    private static final String LATE = "Resident memory, last quarter";
    private static final String LARGEST = "File and log at their largest";
    private static final String FRESH = "File and log of a fresh copy";

    static void run(RunOptions plan, Report report) throws Exception {
        long rows = plan.size().of(5_000_000);
        Duration length = Duration.ofSeconds(plan.size().of(1800));
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source)) {
            source.load(Source.TABLE, Shape.NARROW, rows);
            sidecar.process().flag("--memory", "1GiB");
            Section section = report.section(String.format(
                    Locale.ROOT, "%,d s of updates on %,d rows, beside long readers", length.toSeconds(), rows));
            Soak soak = new Soak(sidecar.start(), length.dividedBy(PERIODS));
            try (Trickle trickle = new Trickle(source, 100, (connection, random) -> update(connection, random, rows))) {
                soak.watch(section);
                section.add("Rate written", Unit.ROWS_PER_SECOND, ROWS_PER_TRANSACTION * trickle.finish());
            }
            sidecar.assertExact();
            sidecar.process().process().terminate();
            try (SidecarDriver fresh = plan.sidecar(source)) {
                fresh.start().process().process().terminate();
                section.add(FRESH, Unit.MEBIBYTES, fileMebibytes(fresh.start()));
            }
            section.compare(LATE, EARLY, 0.9);
            section.compare(LARGEST, FRESH, 0.5);
        }
    }

    private static void update(Connection connection, Random random, long rows) {
        RunSql.execute(
                connection,
                "UPDATE t SET quantity = quantity + 1 WHERE id >= " + random.nextLong(rows) + " ORDER BY id LIMIT "
                        + ROWS_PER_TRANSACTION);
    }

    /** In each period a reader holds one snapshot, which keeps DuckDB from reusing the space of older rows. */
    private void watch(Section section) throws SQLException, InterruptedException {
        String sum = "SELECT SUM(quantity) FROM t";
        double largest = 0;
        try (Connection reader = sidecar.connect()) {
            for (int index = 0; index < PERIODS; index++) {
                RunSql.execute(reader, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
                long first = Long.parseLong(RunSql.value(reader, sum));
                Thread.sleep(period.toMillis());
                // Another text, so that the cache does not answer.
                Jdbc.require(first, Long.parseLong(RunSql.value(reader, sum + " WHERE id > 0")), "The snapshot's sum");
                largest = Math.max(largest, fileMebibytes(sidecar));
                int quarter = 1 + index * 4 / PERIODS;
                if (quarter == 2 || quarter == 4) {
                    section.add(
                            quarter == 2 ? EARLY : LATE,
                            Unit.MEBIBYTES,
                            sidecar.usage().residentMebibytes());
                }
                RunSql.execute(reader, "COMMIT");
            }
        }
        section.add(LARGEST, Unit.MEBIBYTES, largest);
    }

    private static double fileMebibytes(SidecarDriver sidecar) {
        return sidecar.process().metric("sideduck_file_size_bytes") / (1 << 20);
    }
}
