package dev.sideduck.replicator.compact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.backup.Archives;
import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PathColumnsTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("paths");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database);
    }

    private StoredTable awaitPaths(String table) {
        Supplier<StoredTable> stored =
                () -> sidecar.replicator().latest().catalog().tables().get(new TableName(database, table));
        sidecar.awaitFresh();
        Await.until("path columns", () -> !stored.get().pathColumns().isEmpty());
        return stored.get();
    }

    private void assertExact(String name) throws SQLException {
        StoredTable table = awaitPaths(name);
        assertExact(table, sidecar::query);
    }

    /** Writes to so many tables that the changes wait in the log, until a reader comes before they are applied. */
    private void assertExactWhilePending(String name) {
        List<String> others = IntStream.range(0, 8).mapToObj(i -> "other" + i).toList();
        others.forEach(other -> mysql.executeIn(database, "CREATE TABLE " + other + " (n INT)"));
        String insert = "INSERT INTO " + name + " SELECT MIN(id) - 1, JSON_OBJECT('a', RAND()) FROM " + name;
        String[] writes = Stream.of(
                        Stream.of(
                                "BEGIN", "UPDATE " + name + " SET doc = JSON_OBJECT('A', UUID()) WHERE id = 3", insert),
                        others.stream().map(other -> "INSERT INTO " + other + " VALUES (1)"),
                        Stream.of("COMMIT"))
                .flatMap(part -> part)
                .toArray(String[]::new);
        TableName table = new TableName(database, name);
        sidecar.awaitFresh();
        Await.until("a merged read", () -> {
            mysql.executeIn(database, writes);
            try (ReplicaReader reader = sidecar.awaitCommitted().replicator().openReader()) {
                StoredTable merged = reader.withPending(
                                reader.begin(any -> false).catalog(), Set.of(table))
                        .tables()
                        .get(table);
                assertThat(merged.pathColumns()).isNotEmpty();
                assertExact(merged, sql -> RunSql.rows(reader.connection(), sql));
                return merged.visibleRows() != null;
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        });
    }

    private void assertExact(StoredTable table, Function<String, List<List<String>>> copy) throws SQLException {
        String name = table.schema().name().table();
        String ours =
                table.pathColumns().stream().map(path -> ", " + path.sqlName()).collect(Collectors.joining());
        String theirs = table.pathColumns().stream()
                .map(path -> ", CONCAT(JSON_EXTRACT(" + path.column() + ", '" + path.path() + "'))")
                .collect(Collectors.joining());
        String rest = " WHERE id < 3000 ORDER BY id";
        try (Connection source = mysql.connect(database)) {
            assertThat(copy.apply("SELECT id" + ours + " FROM " + table.sqlNameWithPaths() + rest))
                    .isEqualTo(RunSql.rows(source, "SELECT id" + theirs + " FROM " + name + rest));
        }
    }

    @Test
    void holdMySqlsTextThroughChangesDdlAndRestarts() throws SQLException {
        assumeTrue(Flavor.selected() != Flavor.MARIADB_11, "MariaDB's JSON is text");
        mysql.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, doc JSON)", """
                INSERT INTO t VALUES (0, '{"a": 1.50, "A": "é", "größe": {"x-y": true}, "list": [1]}')""");
        for (int rows = 1; rows < 1 << 17; rows *= 2) {
            mysql.executeIn(database, "INSERT INTO t SELECT id + " + rows + ", doc FROM t");
        }
        sidecar.start();
        assertThat(awaitPaths("t").pathColumns())
                .extracting(PathColumn::path)
                .containsExactlyInAnyOrder("$.a", "$.A", "$.größe.\"x-y\"");

        mysql.executeIn(database, """
                INSERT INTO t VALUES (-1, NULL), (-2, '[{"a": 1}]'), (-3, '{"a": {"b": [1e20, null]}, "A": ""}'), (-4, '"a"'),
                    (-5, JSON_OBJECT('a', CONCAT('x', CHAR(10 USING utf8mb4), '"'), 'größe', 1)), (-6, '{"a": null}')""");
        assertExact("t");
        mysql.executeIn(database, "UPDATE t SET doc = JSON_SET(doc, '$.a', id) WHERE id BETWEEN 1 AND 2500");
        assertExact("t");
        assertExactWhilePending("t");
        mysql.executeIn(
                database,
                "UPDATE t SET doc = JSON_SET(doc, '$.A', REPEAT('long', 5000)) WHERE id = 7",
                "SET binlog_row_image = MINIMAL",
                "UPDATE t SET id = -7000 WHERE id = 8",
                "RENAME TABLE t TO u");
        assertExact("u");
        sidecar.stop().start();
        mysql.executeIn(database, "DELETE FROM u WHERE id = 7", "UPDATE u SET doc = '{}' WHERE id = 9");
        assertExact("u");
        mysql.executeIn(database, "ALTER TABLE u CHANGE doc renamed JSON");
        assertExact("u");
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();

        try (Sidecar seeded = new Sidecar(mysql, database)) {
            seeded.seed(Archives.seed(Archives.of(sidecar, BackupFormat.SIDEDUCK)))
                    .start();
            mysql.executeIn(database, "UPDATE u SET renamed = JSON_OBJECT('a', 'restored') WHERE id = 1");
            assertThat(seeded.awaitFresh()
                            .query("SELECT " + new PathColumn("renamed", "$.a").sqlName() + " FROM "
                                    + awaitPaths("u").sqlNameWithPaths() + " WHERE id = 1"))
                    .containsExactly(List.of("\"restored\""));
        }
    }
}
