package dev.sideduck.replicator.compact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TableRule.Mode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OrderByTest {
    private static final int ROWS = 1 << 18;

    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("ordered");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database);
    }

    private void start(Mode mode, String... orderBy) {
        sidecar.stop()
                .rules(new TableRule(database + ".t", mode, List.of(), null, null, null, false, List.of(orderBy), true))
                .start()
                .awaitFresh();
    }

    private void awaitOrder(String columns) {
        String select = "SELECT list(id) = list(id ORDER BY " + columns + ") FROM (SELECT *, row_number() OVER () FROM "
                + database + ".t)";
        Await.until("the order of " + columns, () -> sidecar.query(select).equals(List.of(List.of("true"))));
    }

    @Test
    void rowsAreSortedAfterTheCopyAfterUpdatesAndAfterAChangeOfTheSetting() {
        mysql.executeIn(
                database, "CREATE TABLE t (id INT PRIMARY KEY, tenant INT, n INT)", "INSERT INTO t VALUES (0, 0, 0)");
        for (int rows = 1; rows < ROWS; rows *= 2) {
            mysql.executeIn(
                    database,
                    "INSERT INTO t SELECT id + %1$d, CRC32(id + %1$d) %% 50, -id - %1$d FROM t".formatted(rows));
        }
        start(Mode.BINLOG, "TENANT", "n");
        awaitOrder("tenant, n");

        mysql.executeIn(
                database, "UPDATE t SET tenant = (tenant + 7) % 50 WHERE id % 8 = 0", "DELETE FROM t WHERE id = 5");
        sidecar.awaitFresh();
        awaitOrder("tenant, n");

        start(Mode.BINLOG, "n");
        awaitOrder("n");
        mysql.executeIn(database, "UPDATE t SET n = 1 WHERE id = 9");
        sidecar.awaitFresh();
        mysql.executeIn(database, "UPDATE t SET n = NULL WHERE id IN (9, 10)");
        sidecar.awaitFresh();
        mysql.executeIn(database, "DELETE FROM t WHERE id IN (10, 11)");
        sidecar.awaitFresh();
        mysql.executeIn(database, "SET binlog_row_image = MINIMAL", "UPDATE t SET n = 2 WHERE id = 12");
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void spacersFollowTheirRowsAndAPolledTableIsSortedToo() {
        mysql.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, tenant INT, body TEXT)",
                "INSERT INTO t VALUES (1, 3, 'a'), (2, 2, REPEAT('b', 9000)), (3, 1, NULL)");
        String stored = "SELECT id FROM " + database + ".\"t with spacers \"";
        List<List<String>> sorted = List.of(List.of("3"), List.of("2"), List.of("2"), List.of("1"));
        start(Mode.BINLOG, "tenant");
        assertThat(sidecar.rewriteAll()).isEqualTo(1);
        assertThat(sidecar.query(stored)).isEqualTo(sorted);

        start(Mode.FULL, "tenant");
        assertThat(sidecar.query(stored)).isEqualTo(sorted);
        sidecar.assertEqual();
    }

    @Test
    void aWrongColumnIsReportedAndStopsNothing() {
        mysql.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY, tenant INT)");
        start(Mode.BINLOG, "tenant");
        mysql.executeIn(database, "ALTER TABLE t CHANGE tenant owner INT", "INSERT INTO t VALUES (1, 1)");
        sidecar.assertEqual();
        assertThat(sidecar.replicator().status().problem()).contains("tenant of " + database + ".t", "order_by");
        assertThat(sidecar.rewriteAll()).isEqualTo(1);
    }
}
