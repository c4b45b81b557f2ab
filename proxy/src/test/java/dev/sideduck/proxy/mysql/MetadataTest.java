package dev.sideduck.proxy.mysql;

import static dev.sideduck.proxy.mysql.Twins.DATABASE;
import static dev.sideduck.proxy.mysql.Twins.assertSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataTest {
    private static final List<String> TABLES = List.of("numbers", "fractions", "strings", "times", "children");

    @ParameterizedTest
    @CsvSource({"TEXT, true", "TEXT, false", "PREPARED, true", "MARIADB_TEXT, true"})
    void databaseMetaDataIsMySqls(Driver driver, boolean informationSchema) throws SQLException {
        // MariaDB hides TABLE_CONSTRAINTS from a user who may only read.
        assumeFalse(Twins.MYSQL.flavor().isMariaDb() && informationSchema && driver != Driver.MARIADB_TEXT);
        assertSame(driver, MetadataTest::describeEverything, "useInformationSchema=" + informationSchema);
    }

    private static List<String> describeEverything(Connection connection) throws SQLException {
        DatabaseMetaData meta = connection.getMetaData();
        List<String> lines = new ArrayList<>(List.of(meta.getDatabaseProductVersion()));
        assertThat(Transcript.rows(meta.getCatalogs())).contains("[TABLE_CAT=" + DATABASE + "]");
        assertThat(meta.getSQLKeywords()).contains("ZEROFILL");
        lines.addAll(Transcript.rows(meta.getTables(DATABASE, null, "%", new String[] {"TABLE"})));
        lines.addAll(Transcript.rows(meta.getColumns(DATABASE, null, "%", "%")));
        for (String table : TABLES) {
            lines.addAll(Transcript.rows(meta.getPrimaryKeys(DATABASE, null, table)));
            lines.addAll(Transcript.rows(meta.getIndexInfo(DATABASE, null, table, false, true), "CARDINALITY"));
            lines.addAll(Transcript.rows(meta.getImportedKeys(DATABASE, null, table)));
            lines.addAll(Transcript.rows(meta.getExportedKeys(DATABASE, null, table), "PK_NAME"));
            lines.addAll(Transcript.rows(meta.getBestRowIdentifier(DATABASE, null, table, 0, true)));
            lines.addAll(Transcript.rows(meta.getVersionColumns(DATABASE, null, table)));
        }
        lines.addAll(Transcript.rows(meta.getProcedures(DATABASE, null, "%")));
        lines.addAll(Transcript.rows(meta.getFunctions(DATABASE, null, "%")));
        return lines;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SHOW FULL TABLES",
                "SHOW TABLES LIKE '%times'",
                "SHOW TABLES LIKE 'TIMES'",
                "SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'",
                "SHOW FULL COLUMNS FROM numbers",
                "SHOW FULL COLUMNS FROM fractions",
                "SHOW FULL FIELDS IN strings",
                "SHOW COLUMNS FROM children WHERE `Key` <> ''",
                "DESCRIBE times",
                "DESC times 'D_'",
                "DESCRIBE missing",
                "SHOW CREATE TABLE fractions",
                "SHOW CREATE TABLE times",
                "SHOW CREATE TABLE children",
                "SHOW TRIGGERS",
                "SELECT table_name, constraint_name, constraint_type FROM information_schema.table_constraints"
                        + " WHERE table_schema = DATABASE() ORDER BY 1, 2",
                "SELECT column_name, data_type, character_maximum_length, character_octet_length, numeric_precision,"
                        + " numeric_scale, datetime_precision, character_set_name FROM INFORMATION_SCHEMA.COLUMNS"
                        + " WHERE table_schema = DATABASE() ORDER BY table_name, ordinal_position"
            })
    void showAnswersAsMySql(String sql) throws SQLException {
        if (sql.matches("SHOW CREATE.*|SHOW FULL FIELDS.*|SELECT.*")) {
            Twins.assumeMySql8();
        }
        assertSame(
                Driver.TEXT,
                connection -> List.of(Transcript.of(connection, sql).get(0).split("], ", -1)));
    }

    @Test
    void aLimitedUserLearnsNothingOfOtherTables() throws SQLException {
        try (Connection limited = Twins.limited()) {
            assertThat(RunSql.column(limited, "SHOW TABLES")).containsExactly("children", "counted");
            assertThat(Transcript.of(
                            limited,
                            "SELECT * FROM numbers",
                            "DESCRIBE numbers",
                            "DESCRIBE missing",
                            "SHOW INDEX FROM numbers",
                            "SHOW CREATE TABLE numbers",
                            "EXPLAIN SELECT * FROM numbers",
                            "SET @a = (SELECT MAX(id) FROM numbers)",
                            "SHOW TABLES WHERE EXISTS (SELECT 1 FROM numbers)"))
                    .allMatch(line -> line.endsWith("-> 1142 42000"));
            assertThat(Transcript.of(limited, "USE mysql").get(0)).endsWith("-> 1044 42000");

            List<String> seen =
                    Transcript.of(limited, "SHOW CREATE TABLE children", "SHOW TABLE STATUS", "SHOW GRANTS");
            for (String table :
                    List.of("tables", "columns", "statistics", "key_column_usage", "referential_constraints")) {
                seen.addAll(Transcript.of(limited, "SELECT * FROM information_schema." + table));
            }
            assertThat(seen).allMatch(line -> line.endsWith("]")).noneMatch(line -> line.contains("numbers"));
        }
    }
}
