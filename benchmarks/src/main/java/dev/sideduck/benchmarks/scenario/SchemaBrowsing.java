package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.MYSQL;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;

/** What a database browser asks when it connects to a schema of many tables. */
final class SchemaBrowsing {
    private static final int WARM_UP_ROUNDS = 5;

    private SchemaBrowsing() {}

    static void run(RunOptions plan, Report report) throws Exception {
        long tables = plan.size().of(2000);
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            FirstCopy.loadSmallTables(source, tables);
            source.settle();
            Section section = report.section(String.format(
                    Locale.ROOT, "JDBC metadata: all tables, all columns and one key of %,d tables", tables));
            try (Connection ours = sidecar.start().awaitIdle().connect()) {
                for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                    Jdbc.require(browse(source.connection()), browse(ours), "Rows of metadata");
                }
                for (int run = 0; run < plan.runs(); run++) {
                    section.add(SIDEDUCK, Unit.MILLISECONDS, 1000 * Stopwatch.seconds(() -> browse(ours)));
                    section.add(MYSQL, Unit.MILLISECONDS, 1000 * Stopwatch.seconds(() -> browse(source.connection())));
                }
            }
            section.compare(SIDEDUCK, MYSQL);
        }
    }

    private static long browse(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        return Jdbc.count(metadata.getTables(Source.DATABASE, null, "%", null))
                + Jdbc.count(metadata.getColumns(Source.DATABASE, null, "%", "%"))
                + Jdbc.count(metadata.getPrimaryKeys(Source.DATABASE, null, "t0"));
    }
}
