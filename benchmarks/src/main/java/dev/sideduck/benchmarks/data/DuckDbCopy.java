package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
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
        Path export = Path.of(Sql.value(source.connection(), "SELECT @@secure_file_priv"), "export.tsv");
        try (Connection duckdb = open(file)) {
            for (String table : source.tables()) {
                List<String> columns = Sql.column(source.connection(), COLUMNS.replace("%s", table));
                source.execute("SELECT * FROM " + table + " INTO OUTFILE '" + export + "'");
                Sql.execute(
                        duckdb,
                        "CREATE TABLE " + table + " (" + String.join(", ", columns) + ")",
                        "COPY " + table + " FROM '" + export + "' (DELIMITER '\t', HEADER false, AUTO_DETECT false)");
                Files.delete(export);
            }
        }
    }
}
