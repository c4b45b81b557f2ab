package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.proxy.sql.query.GeneratedColumns;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeneratedColumnsTest {
    private static CopiedDatabase database;

    @BeforeAll
    static void copy() throws Exception {
        database = new CopiedDatabase(name -> MySqlServer.shared()
                .executeIn(
                        name,
                        """
CREATE TABLE e (id INT, at TIMESTAMP NULL, day DATE AS (DATE(at)) VIRTUAL, later DATE AS (day + INTERVAL 1 DAY) VIRTUAL,
  label VARCHAR(20) AS (IFNULL(CAST(at AS CHAR), 'none')) VIRTUAL, odd BIT(5) AS (HOUR(at)) VIRTUAL, twice INT AS (id * 2) VIRTUAL)""",
                        """
CREATE TABLE g (id INT PRIMARY KEY, n INT, price DECIMAL(8,2), name VARCHAR(20), born DATETIME, doc JSON,
  third DECIMAL(8,3) AS (price / 3) STORED, whole MEDIUMINT AS (price) STORED, real_ DOUBLE AS (price * 1e0 / 7) STORED,
  cents DECIMAL(8,2) AS (n * 1.005e0) STORED, tag CHAR(30) AS (CONCAT(UPPER(name), '-', n, ' ')) STORED,
  day DATE AS (born) STORED, flag TINYINT AS (name = 'JOSE') STORED, member INT AS (JSON_EXTRACT(doc, '$.a')) STORED
) CHARSET utf8mb4""",
                        "INSERT INTO g (id, n, price, name, born, doc) VALUES (1, 1, 2.50, 'José', '2024-02-29 23:00:00', '{\"a\": 7}'), (2, -3, -0.05, '山田', '1969-12-31 01:00:00', '{}'), (3, NULL, NULL, NULL, NULL, NULL)",
                        "SET time_zone = '+09:00'",
                        "INSERT INTO e (id, at) VALUES (1, '2026-03-02 03:00:00'), (2, NULL)"));
        database.write("SET time_zone = '+09:00'", "INSERT INTO e (id, at) VALUES (3, '2026-03-02 03:00:00')");
    }

    @AfterAll
    static void close() throws Exception {
        database.close();
    }

    @Test
    void virtualColumnsFollowTheReadersTimeZone() throws Exception {
        String queries = """
SELECT id, day, later, label, twice FROM e ORDER BY id LIMIT 5
SELECT day, COUNT(*) FROM e WHERE later > '2026-03-01' GROUP BY day
SELECT g.id, label FROM g LEFT JOIN e ON e.id = g.id + 1
refused: SELECT odd FROM e
""";
        assertThat(QueryFile.failures(database.oracle(), queries + "SET time_zone = '+11:00'\n" + queries))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"third", "whole", "real_", "cents", "tag", "day", "flag", "member"})
    void computesWhatTheSourceStored(String name) throws Exception {
        StoredTable table = table("g");
        Column column = table.schema().column(name).orElseThrow();
        String sql = new GeneratedColumns()
                .value(
                        database.catalog().source(),
                        table,
                        ((ColumnDefault.Generated) column.defaultValue())
                                .expression()
                                .orElseThrow(),
                        column)
                .orElseThrow();
        assertThat(database.oracle()
                        .askDuckDb("SELECT " + sql + " IS NOT DISTINCT FROM t." + DuckSql.identifier(name) + " FROM "
                                + table.sqlName() + " t"))
                .containsExactly("true", "true", "true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DATE(`at`) > 0",
                "NOW() > 0",
                "RAND() > 0",
                "@a",
                "DATE_FORMAT(id, '%W')",
                "nothing",
                "(SELECT 1 FROM g)"
            })
    void leavesToTheSourceWhatOnlyItKnows(String expression) {
        assertThat(new GeneratedColumns().condition(database.catalog().source(), table("e"), expression))
                .isEmpty();
    }

    @Test
    void tellsWhichRowsAPartitionHolds() throws Exception {
        String sql = new GeneratedColumns()
                .condition(
                        database.catalog().source(), table("e"), "(unix_timestamp(`at`)) < 1772388001 OR `id` IN (9)")
                .orElseThrow();
        assertThat(database.oracle().askDuckDb("SELECT id FROM " + table("e").sqlName() + " t WHERE " + sql))
                .containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void addsGeneratedColumnsInPlaceWhereThatIsExact() throws Exception {
        database.write(
                "CREATE TABLE a (id INT PRIMARY KEY, name VARCHAR(20), doc JSON, x INT, y INT) CHARSET utf8mb4",
                "INSERT INTO a VALUES (1, 'José', '{\"k\": \"水\"}', 1, 2), (2, NULL, '{}', 3, 400)");
        long copies = database.copies("a");
        database.write(
                "ALTER TABLE a ADD k VARCHAR(9) AS (doc->>'$.k') VIRTUAL AFTER id",
                "ALTER TABLE a ADD hello VARCHAR(30) AS (CONCAT('こん''', UPPER(name))) STORED, ADD sum INT AS (x + y) STORED");
        String queries = "SELECT * FROM a\nSELECT id FROM a WHERE hello = 'こん''jose' AND k = '水'";
        assertThat(QueryFile.failures(database.oracle(), queries)).isEmpty();
        assertThat(database.copies("a")).isEqualTo(copies);

        for (String change : List.of(
                "ADD small TINYINT AS (y) VIRTUAL",
                "ADD p INT DEFAULT 5, ADD q INT AS (p + 1) STORED",
                "DROP q, DROP p, ADD p INT DEFAULT 6, ADD q INT AS (p + 1) STORED")) {
            database.write("SET sql_mode = ''", "ALTER TABLE a " + change);
            assertThat(QueryFile.failures(database.oracle(), queries))
                    .as(change)
                    .isEmpty();
            assertThat(database.copies("a")).as(change).isEqualTo(++copies);
        }
    }

    private static StoredTable table(String name) {
        return database.catalog().tables().values().stream()
                .filter(table -> table.schema().name().table().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
