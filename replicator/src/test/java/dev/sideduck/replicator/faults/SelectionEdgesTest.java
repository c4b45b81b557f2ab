package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes that cross the border between what is replicated and what is not. */
class SelectionEdgesTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("inside");
    private final String outside = mysql.createDatabase("outside");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @BeforeEach
    void createTables() {
        for (String each : List.of(database, outside)) {
            mysql.executeIn(each, "CREATE TABLE t (id INT PRIMARY KEY, v INT)", "INSERT INTO t VALUES (1, 1), (2, 2)");
        }
    }

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database, "DROP DATABASE " + outside);
    }

    @Test
    void ignoresStatementsOnOtherDatabases() {
        sidecar.start().awaitFresh();
        mysql.executeIn(
                outside,
                "ALTER TABLE t CONVERT TO CHARACTER SET ucs2",
                "ALTER TABLE t MODIFY v TINYINT, ADD at DATETIME DEFAULT NOW()",
                "CREATE TABLE checksums LIKE t",
                "SET binlog_format = STATEMENT",
                "UPDATE checksums SET v = v + 1",
                "USE " + database,
                "REPLACE INTO " + outside + ".checksums (id, v) SELECT 9, COUNT(*) FROM t",
                "TRUNCATE " + outside + ".t");
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void followsTablesThatMoveInAndOut() {
        sidecar.start().awaitFresh();
        mysql.executeIn(
                database,
                "RENAME TABLE " + outside + ".t TO arrived, t TO " + outside + ".gone",
                "INSERT INTO arrived VALUES (3, 3)");
        sidecar.assertEqual();
    }

    @Test
    void keepsNothingOfADatabaseThatIsDroppedAndMadeAgain() {
        sidecar.start().awaitFresh();
        mysql.execute("DROP DATABASE " + database, "CREATE DATABASE " + database + " CHARACTER SET latin1");
        mysql.executeIn(database, "CREATE TABLE u (s CHAR(1))", "INSERT INTO u VALUES (X'80')");
        sidecar.assertEqual();
        assertThat(sidecar.query("FROM duckdb_tables() WHERE schema_name = '" + database + "'"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void followsAnOnlineSchemaChangeWhoseShadowIsNotSelected(boolean behind) {
        sidecar.rules(new TableRule(database + ".t", TableRule.Mode.BINLOG, List.of()))
                .start()
                .awaitFresh();
        play(behind, """
                CREATE TABLE _t_new LIKE t;
                ALTER TABLE _t_new ADD w INT DEFAULT 4 FIRST;
                CREATE TRIGGER mirror AFTER INSERT ON t FOR EACH ROW REPLACE INTO _t_new (id, v) VALUES (NEW.id, NEW.v);
                INSERT IGNORE INTO _t_new (id, v) SELECT id, v FROM t;
                INSERT INTO t VALUES (3, 3);
                RENAME TABLE t TO _t_old, _t_new TO t;
                DROP TABLE _t_old;
                INSERT INTO t VALUES (5, 4, 4);
                """);
        sidecar.assertEqual();
        assertThat(sidecar.query("FROM " + database + ".t")).hasSize(4);
        assertThat(sidecar.replicator().status().tables()).hasSize(1);
    }

    @Test
    void copiesWhatAStatementsTriggerWroteInAnotherDatabase() {
        assumeFalse(mysql.flavor().isMariaDb(), "MariaDB does not log the databases that a statement used");
        mysql.executeIn(
                outside,
                "CREATE TRIGGER relay AFTER DELETE ON t FOR EACH ROW DELETE FROM " + database + ".t WHERE id = OLD.id");
        sidecar.start().awaitFresh();
        mysql.executeIn(outside, "SET binlog_format = STATEMENT", "DELETE FROM t WHERE id = 1");
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).containsExactly(new TableName(database, "t"));
    }

    private void play(boolean behind, String script) {
        if (behind) {
            sidecar.stop();
        }
        mysql.runScript(database, script);
        if (behind) {
            sidecar.start();
        }
    }
}
