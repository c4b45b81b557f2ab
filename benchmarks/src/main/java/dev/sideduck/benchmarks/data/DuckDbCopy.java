package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.RunSql;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Fills a plain DuckDB file for the baselines, with no part of Sideduck involved. */
public final class DuckDbCopy {
    private static final String COLUMNS = """
            SELECT CONCAT(column_name, ' ', CASE data_type
                WHEN 'enum' THEN 'varchar' WHEN 'datetime' THEN 'timestamp' ELSE column_type END)
            FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = '%s'
            ORDER BY ordinal_position""";

    private DuckDbCopy() {}

    public static Connection open(Path file) throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:" + file);
    }

    /** Copies every table of the source, without indexes. */
    public static void create(Source source, Path file) throws SQLException, IOException {
        Path export = file.resolveSibling("export.tsv");
        try (Connection duckdb = open(file)) {
            for (String table : source.tables()) {
                List<String> columns = RunSql.column(source.connection(), COLUMNS.replace("%s", table));
                export(source, table, export);
                RunSql.execute(
                        duckdb,
                        "CREATE TABLE " + table + " (" + String.join(", ", columns) + ")",
                        "COPY " + table + " FROM '" + export + "' (DELIMITER '\t', HEADER false, AUTO_DETECT false)");
                Files.delete(export);
            }
        }
    }

    // Through the client, as the server need not share a file system with it.
    private static void export(Source source, String table, Path file) throws SQLException, IOException {
        try (Statement statement = source.connection().createStatement();
                OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            statement.setFetchSize(Integer.MIN_VALUE);
            ResultSet rows = statement.executeQuery("SELECT * FROM " + table);
            int width = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= width; column++) {
                    out.write(rows.getBytes(column));
                    out.write(column < width ? '\t' : '\n');
                }
            }
        }
    }
}
