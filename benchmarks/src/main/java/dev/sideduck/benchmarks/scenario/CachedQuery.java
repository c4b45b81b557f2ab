package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.RunSql;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** A dashboard's query over unchanged data, from many connections at once. */
record CachedQuery(RunOptions plan, Section section) {
    static final String DASHBOARD = "SELECT status, COUNT(*), SUM(amount) FROM bench.t GROUP BY status ORDER BY status";

    private static final String MYSQL_PORT = "Sideduck, MySQL port";
    private static final String HTTP_PORT = "Sideduck, HTTP port";
    private static final String BASELINE = "MySQL answering SELECT 1";

    static void run(RunOptions plan, Report report) throws Exception {
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source)) {
            source.load(Source.TABLE, Shape.NARROW, plan.size().of(1_000_000));
            source.settle();
            var expected = RunSql.rows(source.connection(), DASHBOARD);
            String sum = String.valueOf(expected.get(0).get(2));
            long pid = sidecar.start().process().process().pid();
            int httpPort = sidecar.process().httpPort();

            Section section = report.section("A cached dashboard query, " + Crowd.CLIENTS + " connections");
            CachedQuery scenario = new CachedQuery(plan, section);
            scenario.measure(MYSQL_PORT, pid, () -> new Crowd.JdbcClient(sidecar.connect(), DASHBOARD, expected));
            scenario.measure(
                    HTTP_PORT, pid, () -> new RawHttpClient(httpPort, "{\"sql\": \"" + DASHBOARD + "\"}", sum));
            scenario.measure(
                    BASELINE,
                    source.pid(),
                    () -> new Crowd.JdbcClient(source.server().connect(), "SELECT 1", List.of(List.of("1"))));
            section.compare(MYSQL_PORT, BASELINE, 1);
            section.compare(HTTP_PORT, BASELINE, 1);
        }
    }

    private void measure(String name, long pid, Callable<Crowd.Client> connect) throws Exception {
        Duration window = plan.size().window().dividedBy(4);
        Crowd.answersPerSecond(connect, window.multipliedBy(2));
        for (int run = 0; run < plan.runs(); run++) {
            Usage before = Usage.of(pid);
            double rate = Crowd.answersPerSecond(connect, window);
            section.add(name, Unit.QUERIES_PER_SECOND, rate, Usage.of(pid).since(before));
        }
    }
}
