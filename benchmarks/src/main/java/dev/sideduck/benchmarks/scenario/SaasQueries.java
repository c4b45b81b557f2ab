package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.MYSQL;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.SaasData;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.data.Trickle;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Samples;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import java.sql.Connection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** An ordinary product's reports and pages through Connector/J, with the cache off. Every answer is compared with MySQL's. */
record SaasQueries(RunOptions plan, Source source, SaasData data) {
    private static final String BUSY = "Sideduck beside 1,000 transactions/s";
    private static final String FORWARDING = "Sideduck with forwarding";
    private static final String ORDERED = "Sideduck with order_by";
    private static final String TENANT_REPORT = "tenant-days";
    private static final String ONE_CHANGE = "one update made visible";
    private static final int PAGE_REPEATS = 50;

    /** Queries that are timed together, each {@code repeats} times in a row. */
    private record Group(Map<String, String> queries, int repeats, Section means, Section each) {}

    static void run(RunOptions plan, Report report) throws Exception {
        Size size = plan.size();
        SaasData data = new SaasData(size.of(200_000), size.of(1_000_000), size.of(3_000_000));
        try (Source source = new Source()) {
            data.load(source);
            source.settle();
            new SaasQueries(plan, source, data).measure(report);
        }
    }

    private void measure(Report report) throws Exception {
        Group reports = group(report, "Reports", data.reports(), 1);
        Group pages = group(report, "Index-served queries", data.pages(), PAGE_REPEATS);
        if (plan.baselines()) {
            warmUp(source.connection(), reports);
            time(reports, MYSQL, source.connection());
            warmUp(source.connection(), pages);
            time(pages, MYSQL, source.connection());
        }
        try (SidecarDriver sidecar = plan.sidecar(source).withoutCache();
                Connection ours = sidecar.start().awaitIdle().connect()) {
            checkAndTime(reports, SIDEDUCK, ours);
            checkAndTime(pages, SIDEDUCK, ours);
            timeChanges(pages.each(), SIDEDUCK, ours);
            try (Trickle trickle = new Trickle(source, 1000, data::update)) {
                time(reports, BUSY, ours);
                reports.means().add("Rate written", Unit.TRANSACTIONS_PER_SECOND, trickle.finish());
            }
            sidecar.assertExact();
            check(reports, ours);
        }
        reports.means().compare(SIDEDUCK, MYSQL, 30);
        reports.means().compare(BUSY, MYSQL, 20);
        reports.queries().keySet().stream()
                .min(Comparator.comparingDouble(
                        name -> reports.each().timesBetter(series(name, SIDEDUCK), series(name, MYSQL))))
                .ifPresent(slowest -> reports.each().compare(series(slowest, SIDEDUCK), series(slowest, MYSQL), 3));
        pages.means().compare(SIDEDUCK, MYSQL, 1 / 6.0);

        report.record(FORWARDING, () -> forwarded(pages));
        report.record(ORDERED, () -> ordered(pages));
    }

    private Group group(Report report, String what, Map<String, String> queries, int repeats) {
        String title = String.format(Locale.ROOT, "%s on %,d events", what, data.events());
        return new Group(
                queries, repeats, report.section(title + ", geometric mean"), report.section(title + ", each query"));
    }

    private void forwarded(Group pages) throws Exception {
        source.execute("CREATE USER app IDENTIFIED BY 'app'", "GRANT ALL ON " + Source.DATABASE + ".* TO app");
        try (SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            String address = MySqlServer.HOST + ":" + source.server().port();
            sidecar.process().flag("--proxy-url", "mysql://app:app@" + address + "?ssl-mode=DISABLED");
            try (Connection ours = sidecar.start().awaitIdle().connect()) {
                checkAndTime(pages, FORWARDING, ours);
            }
        }
        pages.means().compare(FORWARDING, MYSQL, 0.5);
    }

    private void ordered(Group pages) throws Exception {
        try (SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            sidecar.process().config("""
                    tables:
                      - {name: bench.events, order_by: [tenant_id, created]}
                      - {name: bench.invoices, order_by: [tenant_id, issued]}
                      - bench.*
                    """);
            try (Connection ours = sidecar.start().awaitIdle().connect()) {
                checkAndTime(pages, ORDERED, ours);
                timeChanges(pages.each(), ORDERED, ours);
            }
        }
        pages.each().compare(series(TENANT_REPORT, ORDERED), series(TENANT_REPORT, MYSQL), 2);
        pages.each().compare(series(ONE_CHANGE, ORDERED), series(ONE_CHANGE, SIDEDUCK), 0.5);
    }

    /** How long one updated event takes to reach its table. The query itself finds no row group to read. */
    private void timeChanges(Section section, String contender, Connection ours) throws Exception {
        Random random = new Random(1);
        for (int run = 0; run < plan.runs(); run++) {
            Samples millis = new Samples();
            for (int done = 0; done < 2 * PAGE_REPEATS; done++) {
                source.execute(
                        "UPDATE events SET millis = millis + 1 WHERE id = " + random.nextLong(1, data.events() + 1));
                millis.add(1000
                        * Stopwatch.seconds(
                                () -> RunSql.rows(ours, "SELECT /*+ FRESH */ millis FROM events WHERE id = 0")));
            }
            section.add(series(ONE_CHANGE, contender), Unit.MILLISECONDS, millis.median());
        }
    }

    private void checkAndTime(Group group, String contender, Connection ours) throws Exception {
        check(group, ours);
        warmUp(ours, group);
        time(group, contender, ours);
    }

    private void check(Group group, Connection ours) {
        if (plan.baselines()) {
            group.queries().values().forEach(new SameAnswers(source.connection(), ours)::assertSameOrderedRows);
        }
    }

    /** Fills MySQL's buffer pool, and gives the JVM time to compile the path of a query. */
    private void warmUp(Connection connection, Group group) {
        long end = System.nanoTime() + plan.size().window().toNanos() / (group.repeats() > 1 ? 3 : 1);
        do {
            group.queries().values().forEach(sql -> RunSql.rows(connection, sql));
        } while (System.nanoTime() < end);
    }

    private void time(Group group, String contender, Connection connection) throws Exception {
        for (int run = 0; run < plan.runs(); run++) {
            double logarithms = 0;
            for (Map.Entry<String, String> query : group.queries().entrySet()) {
                double seconds = Stopwatch.seconds(() -> {
                    for (int done = 0; done < group.repeats(); done++) {
                        RunSql.rows(connection, query.getValue());
                    }
                });
                double millis = 1000 * seconds / group.repeats();
                group.each().add(series(query.getKey(), contender), Unit.MILLISECONDS, millis);
                logarithms += Math.log(millis);
            }
            group.means()
                    .add(
                            contender,
                            Unit.MILLISECONDS,
                            Math.exp(logarithms / group.queries().size()));
        }
    }

    private static String series(String query, String contender) {
        return query + ", " + contender;
    }
}
