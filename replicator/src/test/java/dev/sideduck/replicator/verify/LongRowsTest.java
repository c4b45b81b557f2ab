package dev.sideduck.replicator.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TableRule.Mode;
import dev.sideduck.replicator.backup.Archives;
import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tables whose 2,048 neighbouring rows, or whose row groups, would not fit in DuckDB's memory. */
class LongRowsTest {
    private static final int ROWS = 400;
    private static final String BODY = "REPEAT(SHA2(n, 256), 3200)";

    private static void assertSame(Verifying it, Sidecar sidecar, String table, String values) throws SQLException {
        String select = "SELECT " + values + " FROM " + it.database + "." + table + " ORDER BY 1, 2";
        try (Connection source = it.server.connect()) {
            assertThat(sidecar.awaitFresh().query(select)).isEqualTo(RunSql.rows(source, select));
        }
        assertThat(sidecar.query("SELECT count(*) FROM " + it.database + "." + table))
                .containsExactly(List.of(Long.toString(sidecar.table(table).rows())));
    }

    private static void assertSameDocuments(Verifying it, Sidecar sidecar) throws SQLException {
        assertSame(it, sidecar, "docs", "id, parent, LENGTH(body), RIGHT(body, 64)");
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void aTableLargerThanTheMemoryIsCopiedChangedVerifiedAndBackedUp() throws SQLException {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.sidecar.duckDbBytes(80 << 20).bufferBytes(12 << 20);
            it.logged(
                    "CREATE TABLE docs (id INT PRIMARY KEY, parent INT, body LONGTEXT)",
                    Verifying.fill("docs", "n, 0, " + BODY, ROWS));
            assertSameDocuments(it, it.start().sidecar);
            it.logged(
                    "UPDATE docs SET parent = 1",
                    "SET binlog_row_image = MINIMAL",
                    "UPDATE docs SET parent = 2, id = -id",
                    "ALTER TABLE docs ADD more INT AFTER id",
                    "ALTER TABLE docs ADD last TEXT");
            assertThat(it.sidecar.awaitFresh().rewriteAll()).isEqualTo(1);
            assertSameDocuments(it, it.sidecar);
            it.unlogged("UPDATE docs SET parent = 3 WHERE id % 50 = 0");
            assertThat(it.verify(true)).containsEntry("docs", "REPAIRED 0/0/8");
            assertThat(Archives.of(it.sidecar, BackupFormat.PARQUET)).isNotEmpty();
            try (Sidecar seeded = new Sidecar(it.server, it.database).duckDbBytes(80 << 20)) {
                seeded.seed(Archives.seed(Archives.of(it.sidecar, BackupFormat.SIDEDUCK)))
                        .start();
                it.logged("DELETE FROM docs WHERE id < -2");
                assertSameDocuments(it, seeded);
                assertThat(seeded.query("SELECT count(*) FROM " + it.database + ".\"docs with spacers \""))
                        .containsExactly(List.of(Integer.toString(2 * (1 + 3200 * 64 / RowBatch.LONG_ROW))));
            }
        }
    }

    @Test
    void aRowBeyondTheBudgetFailsTheVerificationOfItsTableAlone() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.sidecar.bufferBytes(1 << 20);
            it.logged(
                    "CREATE TABLE docs (id INT PRIMARY KEY, body LONGTEXT)", "CREATE TABLE small (id INT PRIMARY KEY)");
            it.start().unlogged("INSERT INTO docs VALUES (1, REPEAT('x', 600000))");
            Map<String, String> found = it.verify(true);
            assertThat(found).containsEntry("small", "EQUAL");
            assertThat(found.get("docs")).startsWith("FAILED").contains("over 512 KiB", "raise memory");
        }
    }

    @Test
    void theFirstLongRowMayComeByAnyWay() throws SQLException {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.sidecar.rules(
                    new TableRule(it.database + ".polled", Mode.CURSOR, List.of(), "n", null, null, false),
                    new TableRule(it.database + ".*", Mode.BINLOG, List.of(), null, null, null, true));
            it.logged(
                    "CREATE TABLE parents (id INT PRIMARY KEY)",
                    "CREATE TABLE kids (id INT PRIMARY KEY, parent INT, doc JSON, shape GEOMETRY, wide DECIMAL(60, 2),"
                            + " FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                    "CREATE TABLE bag (n INT, bytes LONGBLOB, shape GEOMETRY)",
                    "CREATE TABLE polled (id INT PRIMARY KEY, n INT, body TEXT)",
                    "INSERT INTO parents VALUES (1), (2)",
                    "INSERT INTO kids (id, parent) VALUES (1, 1), (2, 2)",
                    "INSERT INTO bag (n) VALUES (NULL), (NULL), (1)",
                    "INSERT INTO polled VALUES (1, 1, '')");
            it.start()
                    .logged(
                            "UPDATE kids SET doc = JSON_ARRAY(REPEAT('ж', 30000)), shape = POINT(1, 2), wide = 1.5",
                            "INSERT INTO bag SELECT 2, REPEAT('x', 50000), POINT(3, 4) FROM parents",
                            "UPDATE polled SET n = 2, body = REPEAT('y', 20000)");
            it.sidecar.assertEqual();
            it.logged(
                    "UPDATE parents SET id = 3 WHERE id = 1",
                    "DELETE FROM parents WHERE id = 2",
                    "DELETE FROM bag WHERE n = 2 LIMIT 1",
                    "DELETE FROM bag WHERE n IS NULL LIMIT 1",
                    "UPDATE polled SET n = 3",
                    "ALTER TABLE bag DROP bytes, DROP shape",
                    "RENAME TABLE kids TO children",
                    "INSERT INTO bag VALUES (4)");
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
            assertThat(it.sidecar.query("SELECT count(*) FROM " + it.database + ".bag__history"))
                    .containsExactly(List.of("5"));
            assertThat(it.verify(false)).containsEntry("children", "EQUAL");
        }
    }

    @Test
    void aWideTableGetsSmallerRowGroups() throws SQLException {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.sidecar.duckDbBytes(80 << 20);
            it.start()
                    .logged(
                            IntStream.range(0, 200)
                                    .mapToObj(i -> "c" + i + " BIGINT")
                                    .collect(Collectors.joining(", ", "CREATE TABLE wide (id INT PRIMARY KEY, ", ")")),
                            Verifying.fill("wide", "n" + ", n * n".repeat(200), 20_000),
                            "ALTER TABLE wide ADD more INT FIRST");
            assertSame(it, it.sidecar, "wide", "COUNT(*), SUM(c199)");
            assertThat(it.sidecar.query(
                            "SELECT max(row_group_id) > 1 FROM pragma_storage_info('" + it.database + ".wide')"))
                    .containsExactly(List.of("true"));
            assertThat(it.verify(false)).containsEntry("wide", "EQUAL");
        }
    }
}
