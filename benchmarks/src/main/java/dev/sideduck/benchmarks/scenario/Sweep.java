package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.MYSQL;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.data.SweepData;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Every function and operator, and every collation, over a whole table. None may be slower than MySQL, or answer otherwise. */
record Sweep(RunOptions plan, Connection theirs, Connection ours) {
    private static final int SLOWEST_SHOWN = 5;

    /** Only a ratio below this is worth the time of more runs. */
    private static final double CLOSE = 2;

    static void run(RunOptions plan, Report report) throws Exception {
        SweepData data = new SweepData(plan.size().of(1_000_000));
        try (Source source = new Source()) {
            data.load(source);
            source.settle();
            try (SidecarDriver sidecar = plan.sidecar(source).withoutCache();
                    Connection ours = sidecar.start().connect()) {
                Sweep sweep = new Sweep(plan, source.connection(), ours);
                Map<String, String> functions = new LinkedHashMap<>();
                for (SweepData.Expression expression : data.expressions()) {
                    if (plan.only()
                            .matcher(expression.names() + " " + expression.sql())
                            .find()) {
                        functions.put(
                                "`" + expression.sql().replace("|", "\\|") + "`", sweep.checkedQuery(expression.sql()));
                    }
                }
                Map<String, String> collated = data.collatedQueries();
                collated.keySet().removeIf(plan.only().asPredicate().negate());
                sweep.time(report, String.format(Locale.ROOT, "Functions on %,d rows", data.rows()), functions);
                sweep.time(report, String.format(Locale.ROOT, "Collations on %,d rows", data.rows() / 2), collated);
            }
        }
    }

    /** A query that computes the expression for every row and gives one value. Some rows are first compared in full. */
    private String checkedQuery(String expression) throws SQLException {
        String sample = "SELECT " + expression + " FROM sweep WHERE id <= 200 ORDER BY id";
        new SameAnswers(theirs, ours).assertSameOrderedRows(sample);
        try (java.sql.Statement statement = theirs.createStatement();
                ResultSet rows = statement.executeQuery(sample)) {
            boolean string = rows.getMetaData().getColumnTypeName(1).matches(".*(CHAR|TEXT|BINARY|BLOB|JSON)");
            return (string ? "SELECT SUM(LENGTH(%s)) FROM sweep" : "SELECT MAX(%s) FROM sweep").formatted(expression);
        }
    }

    private void time(Report report, String title, Map<String, String> queries) throws Exception {
        if (queries.isEmpty()) {
            return;
        }
        Section means = report.section(title + ", geometric mean");
        Section each = report.section(title + ", each");
        Map<String, Double> ratios = new HashMap<>();
        for (Map.Entry<String, String> query : queries.entrySet()) {
            String mine = query.getKey() + ", " + SIDEDUCK;
            String baseline = query.getKey() + ", " + MYSQL;
            var answer = RunSql.rows(ours, query.getValue());
            for (int run = 0; run < plan.runs() && (run == 0 || each.timesBetter(mine, baseline) < CLOSE); run++) {
                each.add(baseline, Unit.MILLISECONDS, millis(theirs, query.getValue(), answer));
                each.add(mine, Unit.MILLISECONDS, millis(ours, query.getValue(), answer));
            }
            ratios.put(query.getKey(), each.timesBetter(mine, baseline));
        }
        for (String contender : List.of(MYSQL, SIDEDUCK)) {
            double logarithm = queries.keySet().stream()
                    .mapToDouble(name -> Math.log(each.median(name + ", " + contender)))
                    .average()
                    .orElseThrow();
            means.add(contender, Unit.MILLISECONDS, Math.exp(logarithm));
        }
        means.compare(SIDEDUCK, MYSQL);
        ratios.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(Math.max(
                        SLOWEST_SHOWN,
                        ratios.values().stream().filter(ratio -> ratio < 1).count()))
                .forEach(slow -> each.compare(slow.getKey() + ", " + SIDEDUCK, slow.getKey() + ", " + MYSQL, 1));
    }

    private static double millis(Connection connection, String sql, List<?> expected) throws Exception {
        return 1000
                * Stopwatch.seconds(() -> {
                    var rows = RunSql.rows(connection, sql);
                    if (!rows.equals(expected)) {
                        throw new AssertionError(sql + " gave both " + expected + " and " + rows);
                    }
                });
    }
}
