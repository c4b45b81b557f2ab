package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.MYSQL;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Samples;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** The cost of the path to the client: a large result in each format, and the smallest queries. */
record Results(RunOptions plan, Report report, SidecarDriver sidecar, long rows) {
    private static final String ALL = "SELECT * FROM bench.t";
    private static final List<String> FORMATS =
            List.of("application/json", "application/x-ndjson", "text/csv", "application/vnd.apache.arrow.stream");

    static void run(RunOptions plan, Report report) throws Exception {
        long rows = plan.size().of(1_000_000);
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            source.load(Source.TABLE, Shape.NARROW, rows);
            source.settle();
            sidecar.start().assertExact();
            Results results = new Results(plan, report, sidecar, rows);
            results.largeResult("text", Jdbc.TEXT_PROTOCOL);
            results.largeResult("binary", Jdbc.BINARY_PROTOCOL);
            results.httpFormats();
            Random random = new Random(1);
            results.roundTrip("SELECT 1", () -> "SELECT 1");
            results.roundTrip("Point lookup", () -> ALL + " WHERE id = " + random.nextLong(1, rows + 1));
            results.restart();
        }
    }

    private void largeResult(String protocol, String setting) throws Exception {
        Section section =
                report.section(String.format(Locale.ROOT, "%,d rows to Connector/J, %s protocol", rows, protocol));
        Source source = sidecar.source();
        try (Connection ours = sidecar.connect(setting);
                Connection theirs = source.server().connect(Source.DATABASE, setting)) {
            Jdbc.stream(ours, ALL);
            Jdbc.stream(theirs, ALL);
            for (int run = 0; run < plan.runs(); run++) {
                stream(section, SIDEDUCK, ours, sidecar.process().process().pid());
                stream(section, MYSQL, theirs, source.pid());
            }
        }
        section.compare(SIDEDUCK, MYSQL, 1);
    }

    private void stream(Section section, String name, Connection connection, long pid) throws Exception {
        Usage before = Usage.of(pid);
        double seconds = Stopwatch.seconds(() -> Jdbc.require(rows, Jdbc.stream(connection, ALL), "Rows"));
        section.add(name, Unit.ROWS_PER_SECOND, rows / seconds, Usage.of(pid).since(before));
    }

    private void httpFormats() throws Exception {
        Section section = report.section(String.format(Locale.ROOT, "%,d rows over HTTP", rows));
        for (String format : FORMATS) {
            var request = sidecar.process().http().postRequest("/v1/query", Map.of("sql", ALL), "Accept", format);
            Http.send(request, BodyHandlers.discarding());
            for (int run = 0; run < plan.runs(); run++) {
                Usage before = sidecar.usage();
                double seconds = Stopwatch.seconds(() -> Jdbc.require(
                        200, Http.send(request, BodyHandlers.discarding()).statusCode(), "Status"));
                section.add(
                        format,
                        Unit.ROWS_PER_SECOND,
                        rows / seconds,
                        sidecar.usage().since(before));
            }
        }
    }

    private void roundTrip(String title, Supplier<String> query) throws Exception {
        Section section = report.section(title + ", one connection");
        Connection theirs = sidecar.source().connection();
        try (Connection ours = sidecar.connect()) {
            new SameAnswers(theirs, ours).assertSameRows(query.get());
            medianMillis(ours, query);
            medianMillis(theirs, query);
            for (int run = 0; run < plan.runs(); run++) {
                section.add(SIDEDUCK, Unit.MILLISECONDS, medianMillis(ours, query));
                section.add(MYSQL, Unit.MILLISECONDS, medianMillis(theirs, query));
            }
        }
        section.compare(SIDEDUCK, MYSQL);
    }

    private double medianMillis(Connection connection, Supplier<String> query) throws Exception {
        Samples millis = new Samples();
        long end = System.nanoTime() + plan.size().window().toNanos() / 10;
        do {
            String sql = query.get();
            millis.add(1000
                    * Stopwatch.seconds(
                            () -> Jdbc.require(1, RunSql.rows(connection, sql).size(), "Rows")));
        } while (System.nanoTime() < end);
        return millis.median();
    }

    private void restart() throws Exception {
        Section section = report.section("Launch to first answer, on an existing file");
        for (int run = 0; run < plan.runs(); run++) {
            sidecar.process().process().terminate();
            double seconds = Stopwatch.seconds(() -> {
                sidecar.process().launch().awaitListening();
                try (Connection connection = sidecar.connect()) {
                    Jdbc.require(rows, Long.parseLong(RunSql.value(connection, "SELECT COUNT(*) FROM t")), "Rows");
                }
            });
            section.add(SIDEDUCK, Unit.SECONDS, seconds, sidecar.usage());
        }
    }
}
