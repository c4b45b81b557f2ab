package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;

/** Peak resident memory under a budget of 1 GiB through the hardest work, one step after another, and the cost of idling. */
final class Footprint {
    private static final int ROWS_BETWEEN_PAUSES = 500;

    private Footprint() {}

    static void run(RunOptions plan, Report report) throws Exception {
        Size size = plan.size();
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            Analytics.load(source, size);
            source.load(Source.TABLE, Shape.NARROW, size.of(20_000_000));
            Section section = report.section("Memory under a budget of 1 GiB");
            sidecar.process().flag("--memory", "1GiB");

            sidecar.start();
            peak(section, "copying %,d rows", source.rows(), sidecar);

            source.execute("UPDATE t SET quantity = quantity + 1 WHERE id <= " + size.of(5_000_000));
            sidecar.awaitFresh(List.of(Source.TABLE));
            peak(section, "a transaction of %,d rows", size.of(5_000_000), sidecar);

            streamBesideCrowd(sidecar, size.of(10_000_000));
            peak(section, "%,d rows to a slow client beside 32 busy ones", size.of(10_000_000), sidecar);
            sidecar.assertExact();

            sidecar.process().process().terminate();
            idle(sidecar.start(), size, section);
        }
    }

    private static void peak(Section section, String step, long rows, SidecarDriver sidecar) {
        String name = "Peak after " + step.replace("%,d", String.format(Locale.ROOT, "%,d", rows));
        section.add(name, Unit.MEBIBYTES, sidecar.usage().peakMebibytes());
    }

    private static void streamBesideCrowd(SidecarDriver sidecar, long rows) throws Exception {
        String sql = CachedQuery.DASHBOARD.replace("GROUP BY", "WHERE id <= 500000 GROUP BY");
        var expected = RunSql.rows(sidecar.source().connection(), sql);
        FutureTask<Long> slow = new FutureTask<>(() -> readSlowly(sidecar, rows));
        new Thread(slow, "slow-client").start();
        Crowd.answersPerSecond(() -> new Crowd.JdbcClient(sidecar.connect(), sql, expected), nanos -> !slow.isDone());
        Jdbc.require(rows, slow.get(), "Rows");
    }

    private static long readSlowly(SidecarDriver sidecar, long rows) throws SQLException, InterruptedException {
        try (Connection connection = sidecar.connect();
                PreparedStatement statement = connection.prepareStatement("SELECT * FROM t WHERE id <= " + rows)) {
            statement.setFetchSize(Integer.MIN_VALUE);
            ResultSet result = statement.executeQuery();
            long read = 0;
            while (result.next()) {
                if (++read % ROWS_BETWEEN_PAUSES == 0) {
                    Thread.sleep(1);
                }
            }
            return read;
        }
    }

    private static void idle(SidecarDriver sidecar, Size size, Section section) throws Exception {
        Thread.sleep(size.window().toMillis());
        Usage before = sidecar.usage();
        double seconds = Stopwatch.seconds(() -> Thread.sleep(size.window().toMillis()));
        Usage used = sidecar.usage().since(before);
        section.add("Idle after a restart, resident", Unit.MEBIBYTES, used.residentMebibytes());
        section.add("Idle after a restart, CPU", Unit.PERCENT_OF_A_CORE, 100 * used.cpuSeconds() / seconds);
    }
}
