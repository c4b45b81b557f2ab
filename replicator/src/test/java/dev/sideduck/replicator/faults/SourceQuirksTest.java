package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Restarts of the source, and settings that change what it logs. */
class SourceQuirksTest {
    private MySqlServer mysql;
    private Sidecar sidecar;

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.close();
    }

    @Test
    void aRestartReusesTableIdsAndEmptiesMemoryTables() {
        start("""
                CREATE TABLE a (n INT);
                CREATE TABLE b (n INT);
                CREATE TABLE cache (n INT) ENGINE = MEMORY;
                INSERT INTO cache VALUES (1);
                """);
        mysql.runScript("shop", "INSERT INTO a VALUES (1); INSERT INTO b VALUES (2);");
        mysql.restart();
        mysql.runScript("shop", "INSERT INTO b VALUES (3); INSERT INTO a VALUES (4); SELECT * FROM cache;");
        sidecar.assertEqual();
        mysql.kill();
        mysql.restart();
        mysql.runScript("shop", "INSERT INTO a VALUES (5); INSERT INTO b VALUES (6);");
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).map(TableName::table).isSubsetOf("cache");
    }

    @Test
    void outlastsAShortWaitTimeout() throws InterruptedException {
        start("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1);", "--wait-timeout=1");
        Thread.sleep(2500);
        mysql.runScript("shop", "ALTER TABLE t MODIFY v TINYINT; INSERT INTO t VALUES (2, 2);");
        sidecar.assertEqual();
        assertThat(sidecar.replicator().status().reconnects()).isZero();
    }

    @Test
    void matchesNamesInAnyCaseWhereTheServerDoes() {
        start("CREATE TABLE Orders (Id INT PRIMARY KEY); INSERT INTO ORDERS VALUES (1);", "--lower-case-table-names=1");
        mysql.runScript("SHOP", """
                ALTER TABLE Shop.orDers ADD Note INT DEFAULT 3;
                CREATE TABLE `Lines` LIKE ORDERS;
                INSERT INTO SHOP.`LINES` VALUES (1, 2);
                RENAME TABLE Orders TO OldOrders;
                TRUNCATE oldORDERS;
                INSERT INTO OLDORDERS VALUES (2, 2);
                """);
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void leavesOutARolledBackTransactionThatUsedTemporaryTables() {
        start("CREATE TABLE t (id INT PRIMARY KEY);", Flavor.selected().isMariaDb() ? "--skip-ssl" : "--gtid-mode=OFF");
        mysql.runScript("shop", """
                BEGIN;
                INSERT INTO t VALUES (1);
                CREATE TEMPORARY TABLE scratch (n INT);
                DROP TEMPORARY TABLE scratch;
                ROLLBACK;
                ALTER TABLE t ADD v INT;
                INSERT INTO t VALUES (2, 2);
                SET binlog_format = STATEMENT;
                CREATE TEMPORARY TABLE t (other INT);
                ALTER TABLE t ADD more INT;
                TRUNCATE t;
                ALTER TABLE t RENAME t2;
                """);
        sidecar.assertEqual();
    }

    @Test
    void holdsAPreparedXaTransactionAcrossRestartsOfBothSides() {
        start("CREATE TABLE t (n INT); INSERT INTO t VALUES (0);");
        for (String xid : List.of("'kept'", "'undone'")) {
            mysql.runScript(
                    "shop",
                    "XA START %1$s; INSERT INTO t VALUES (LENGTH(%1$s)); XA END %1$s; XA PREPARE %1$s;".formatted(xid));
        }
        sidecar.assertEqual();
        sidecar.stop();
        mysql.restart();
        sidecar.start().assertEqual();
        mysql.execute("XA COMMIT 'kept'", "XA ROLLBACK 'undone'");
        sidecar.assertEqual();
        assertThat(sidecar.query("FROM shop.t")).hasSize(2);
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void cascadesReachChildrenFromParentsThatAreNotSelected() {
        List<String> options = new ArrayList<>();
        if (Flavor.selected() == Flavor.MYSQL_9) {
            options.add("--innodb-native-foreign-keys=ON");
        }
        start("""
                CREATE TABLE off_farms (id INT PRIMARY KEY);
                CREATE TABLE barns (id INT PRIMARY KEY, farm INT,
                  FOREIGN KEY (farm) REFERENCES off_farms (id) ON DELETE CASCADE ON UPDATE CASCADE);
                CREATE TABLE off_pens (id INT PRIMARY KEY, barn INT, FOREIGN KEY (barn) REFERENCES barns (id) ON DELETE CASCADE);
                CREATE TABLE goats (pen INT, FOREIGN KEY (pen) REFERENCES off_pens (id) ON DELETE SET NULL);
                INSERT INTO off_farms VALUES (1), (2), (3), (4);
                INSERT INTO barns SELECT id * 10, id FROM off_farms;
                INSERT INTO off_pens SELECT id * 10, id FROM barns;
                INSERT INTO goats SELECT id FROM off_pens;
                """, options.toArray(String[]::new));
        for (String script : List.of(
                "DELETE FROM off_farms WHERE id = 1; UPDATE off_farms SET id = 22 WHERE id = 2;",
                "ALTER TABLE off_farms CHANGE id farm_id INT NOT NULL; DELETE FROM off_farms WHERE farm_id = 3;",
                "RENAME TABLE off_farms TO off_ranches; DELETE FROM off_ranches WHERE farm_id = 4;")) {
            mysql.runScript("shop", script);
            sidecar.assertEqual();
        }
        assertThat(sidecar.query("SELECT farm FROM shop.barns")).containsExactly(List.of("22"));
    }

    /** Takes 9 GB of disk. Offsets in the binlog's headers wrap at 4 GB. */
    @Test
    @Tag("soak")
    void readsOnPastFourGigabytesInOneFile() {
        start("CREATE TABLE t (n INT); CREATE TABLE off_sink (b LONGBLOB) ENGINE = BLACKHOLE;", "--gtid-mode=OFF");
        String filler = "INSERT INTO off_sink VALUES (REPEAT('x', 10000000));".repeat(440);
        mysql.runScript("shop", "BEGIN; INSERT INTO t VALUES (1);" + filler + "INSERT INTO t VALUES (2); COMMIT;");
        assertThat(new Admin(mysql).rows("SHOW BINARY LOGS")).anyMatch(file -> Long.parseLong(file.get(1)) > 1L << 32);
        sidecar.awaitFresh().stop();
        mysql.execute("INSERT INTO shop.t VALUES (3)");
        sidecar.start().assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    private void start(String script, String... options) {
        mysql = MySqlServer.start(options);
        mysql.execute("CREATE DATABASE shop");
        mysql.runScript("shop", script);
        sidecar = new Sidecar(mysql, "shop");
        if (script.contains("off_")) {
            sidecar.rules(
                    new TableRule("shop.off_*", TableRule.Mode.OFF, List.of()),
                    new TableRule("shop.*", TableRule.Mode.BINLOG, List.of()));
        }
        sidecar.start().awaitFresh();
    }
}
