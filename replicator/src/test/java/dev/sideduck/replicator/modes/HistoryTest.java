package dev.sideduck.replicator.modes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.copy.Writers;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("history");
    private final Sidecar sidecar = new Sidecar(server, database)
            .rules(new TableRule("*", TableRule.Mode.BINLOG, List.of("secret"), null, null, null, true));

    @AfterEach
    void close() {
        sidecar.close();
    }

    private List<String> history(String columns) {
        return sidecar
                .awaitFresh()
                .query("SELECT concat_ws(' ', _operation, " + columns + ") FROM \"" + database
                        + "\".t__history ORDER BY _sequence")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }

    @Test
    void recordsEveryChangeOnceAcrossRestarts() {
        server.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, secret TEXT)",
                "INSERT INTO t VALUES (9, 9, 's')");
        sidecar.start();
        assertThat(history("id")).isEmpty();
        server.executeIn(
                database, "BEGIN", "INSERT INTO t VALUES (1, 1, 's')", "UPDATE t SET v = 2 WHERE id = 1", "COMMIT");
        sidecar.awaitFresh().stop();
        server.executeIn(
                database,
                "UPDATE t SET id = 2 WHERE id = 1",
                "SET binlog_row_image = MINIMAL",
                "DELETE FROM t WHERE id = 2",
                "TRUNCATE t");
        sidecar.start();

        assertThat(history("id, v, _note"))
                .containsExactly(
                        "insert 1 1", "update 1 2", "delete 1 2", "insert 2 2", "delete 2 not logged: v", "truncate");
        assertThat(sidecar.query(
                        "SELECT count(DISTINCT _position), max(_sequence), bool_and(abs(epoch(now() - _committed_at)) < 600) FROM \""
                                + database + "\".t__history"))
                .containsExactly(List.of("4", "6", "true"));
        assertThat(sidecar.query("SELECT column_name FROM duckdb_columns() WHERE column_name = 'secret'"))
                .isEmpty();
    }

    @Test
    void outlivesDdlAndMarksWhereChangesAreMissing() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, v INT, gone INT)");
        sidecar.start().awaitFresh();
        server.executeIn(
                database,
                "INSERT INTO t VALUES (1, 10, 5)",
                "ALTER TABLE t MODIFY id BIGINT, DROP gone, ADD fresh INT",
                "INSERT INTO t VALUES (5000000000, 20, 6)",
                "SET binlog_format = STATEMENT",
                "UPDATE t SET v = v + 1");
        sidecar.awaitFresh();
        server.executeIn(database, "ALTER TABLE t MODIFY v VARCHAR(20)", "INSERT INTO t VALUES (3, 'x', 7)");

        assertThat(history("id, v__1, v, gone, fresh"))
                .containsExactly("insert 1 10 5", "insert 5000000000 20 6", "gap", "insert 3 x 7");
    }

    @Test
    void missesNothingDuringAResync() {
        server.executeIn(database, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");
        sidecar.start().awaitFresh();
        try (Writers unused = new Writers(server, database, 1, random -> "INSERT INTO t VALUES ()")) {
            sidecar.replicator().resync(sidecar.table("t").name());
            sidecar.awaitFresh();
        }
        List<String> changes = history("id");
        assertThat(sidecar.table("t").copies()).isEqualTo(2);
        assertThat(changes)
                .isEqualTo(sidecar.query("SELECT 'insert ' || id FROM \"" + database + "\".t ORDER BY id").stream()
                        .map(row -> row.get(0))
                        .toList());
    }

    @Test
    void includesForeignKeyActionsThatTheSourceDoesNotLog() {
        try (MySqlServer hiding = MySqlServer.start("--loose-innodb-native-foreign-keys=ON");
                Sidecar own =
                        new Sidecar(hiding, "d").rules(sidecar.config().rules().get(0))) {
            hiding.execute("CREATE DATABASE d");
            hiding.executeIn(
                    "d",
                    "CREATE TABLE p (id INT PRIMARY KEY)",
                    "CREATE TABLE t (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                    "INSERT INTO p VALUES (1)",
                    "INSERT INTO t VALUES (7, 1)");
            own.start().awaitFresh();
            hiding.executeIn("d", "UPDATE p SET id = 2", "DELETE FROM p");
            assertThat(own.awaitFresh().query("SELECT _operation, p FROM d.t__history ORDER BY _sequence"))
                    .containsExactly(List.of("update", "2"), List.of("delete", "2"));
        }
    }
}
