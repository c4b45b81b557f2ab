package dev.sideduck.replicator.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What the account may not read, and what the binlog cannot feed, is left out with its reason while the rest stays exact. */
class LeftOutTest {
    private static final String ACCOUNT = MySqlServer.USER;
    private static MySqlServer mysql;

    private final String database = mysql.createDatabase("left_out");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @BeforeAll
    static void startServer() {
        mysql = Flavor.selected() == Flavor.MYSQL_9
                ? MySqlServer.start("--innodb-native-foreign-keys=ON")
                : MySqlServer.start();
        mysql.execute("REVOKE SELECT ON *.* FROM " + ACCOUNT);
    }

    @AfterAll
    static void stopServer() {
        mysql.close();
    }

    @AfterEach
    void stop() {
        sidecar.close();
    }

    @Test
    void followsGrantsWhileRunning() {
        run(
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE VIEW v AS SELECT id FROM t",
                grant("SELECT", "t"),
                grant("SELECT", "v"));
        sidecar.start().awaitFresh();
        run("CREATE TABLE pay (id INT PRIMARY KEY)", "INSERT INTO pay VALUES (1)", "CREATE VIEW w AS SELECT 'secret'");
        assertThat(catalog().tables()).containsOnlyKeys(name("t"));
        assertThat(catalog().views()).isEmpty();
        assertThat(catalog().leftOut())
                .containsOnlyKeys(name("pay"), name("v"), name("w"))
                .containsEntry(name("pay"), LeftOutReasons.unreadableTable(name("pay")));

        run(grant("SELECT", "pay"), grant("SHOW VIEW", "v"), "REVOKE SELECT ON t FROM " + ACCOUNT);
        Await.until("the new grants count", () -> catalog().tables().keySet().equals(Set.of(name("pay"))));
        assertThat(rows("pay")).containsExactly("1");
        assertThat(catalog().views()).containsOnlyKeys(name("v"));

        run("RENAME TABLE pay TO private", "REVOKE SELECT, SHOW VIEW ON v FROM " + ACCOUNT);
        Await.until("the view goes", () -> catalog().views().isEmpty());
        assertThat(catalog().tables()).isEmpty();
        assertThat(catalog().leftOut()).containsOnlyKeys(name("private"), name("t"), name("v"), name("w"));
    }

    @Test
    void cascadesFromAParentThatItMayNotRead() {
        run(
                "CREATE TABLE plain (note TEXT, id INT PRIMARY KEY)",
                "CREATE TABLE twofold (n INT, id INT PRIMARY KEY, note TEXT)",
                "CREATE TABLE a (p INT, FOREIGN KEY (p) REFERENCES plain (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE b (p INT, FOREIGN KEY (p) REFERENCES twofold (id) ON DELETE CASCADE)",
                "INSERT INTO plain VALUES ('', 1), ('', 2)",
                "INSERT INTO twofold VALUES (2, 1, ''), (1, 2, '')",
                "INSERT INTO a VALUES (1), (2)",
                "INSERT INTO b VALUES (1), (2)",
                grant("SELECT", "a"),
                grant("SELECT", "b"));
        sidecar.start().awaitFresh();
        run("DELETE FROM plain WHERE id = 1", "UPDATE plain SET id = 3", "UPDATE twofold SET n = n + 1, note = 'x'");
        assertThat(rows("a")).containsExactly("3");
        assertThat(sidecar.copiedAgain()).isEmpty();
        run("DELETE FROM twofold WHERE id = 1");
        assertThat(rows("b")).containsExactly("2");
    }

    @Test
    void cascadesFromAndThroughASystemVersionedParent() {
        assumeTrue(mysql.flavor().isMariaDb());
        run(
                "CREATE TABLE top (id INT PRIMARY KEY)",
                "CREATE TABLE p (id INT PRIMARY KEY, note TEXT, top INT, FOREIGN KEY (top) REFERENCES top (id) ON DELETE CASCADE) WITH SYSTEM VERSIONING",
                "CREATE TABLE c (p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)",
                "INSERT INTO top VALUES (1), (2)",
                "INSERT INTO p VALUES (1, '', 1), (2, '', 1), (3, '', 2)",
                "INSERT INTO c VALUES (1), (2), (3)",
                grant("SELECT", "*"));
        sidecar.start().awaitFresh();
        assertThat(catalog().leftOut()).containsEntry(name("p"), LeftOutReasons.SYSTEM_VERSIONED);
        run("UPDATE p SET note = 'x'");
        assertThat(sidecar.awaitFresh().copiedAgain()).isEmpty();
        run("DELETE HISTORY FROM p");
        assertThat(rows("c")).containsExactly("1", "2", "3");
        run("DELETE FROM p WHERE id = 1");
        assertThat(rows("c")).containsExactly("2", "3");
        run("DELETE FROM top WHERE id = 2");
        assertThat(rows("c")).containsExactly("2");
    }

    @Test
    void followsWritesThroughMergeTablesAndEnginesChosenByTheSession() {
        String other = mysql.createDatabase("outside");
        run(
                grant("SELECT", "*"),
                "CREATE TABLE part (id INT) ENGINE MyISAM",
                "CREATE TABLE whole (id INT) ENGINE MERGE UNION (part) INSERT_METHOD LAST");
        sidecar.start().awaitFresh();
        run("INSERT INTO whole VALUES (1)");
        assertThat(rows("part")).containsExactly("1");
        run(
                "CREATE TABLE " + other + ".whole LIKE whole",
                "RENAME TABLE " + other + ".whole TO " + other + ".moved",
                "UPDATE " + other + ".moved SET id = 2");
        assertThat(rows("part")).containsExactly("2");
        run(
                "SET default_storage_engine = MRG_MYISAM",
                "CREATE TABLE unsaid (id INT) UNION (part)",
                "SET default_storage_engine = MyISAM",
                "CREATE TABLE plain (id INT)",
                "DELETE FROM unsaid WHERE id = 2");
        assertThat(rows("part")).isEmpty();
        assertThat(catalog().leftOut()).containsOnlyKeys(name("whole"), name("unsaid"));
        assertThat(catalog().tables().get(name("plain")).schema().engine()).isEqualTo("MyISAM");
    }

    @Test
    void keepsFunctionsAndUnclearViewsCurrentAcrossARestart() {
        run(grant("SELECT, SHOW VIEW", "*"), "CREATE TABLE t (a TEXT)");
        sidecar.start().awaitFresh();
        run(
                "CREATE FUNCTION Twice(n INT) RETURNS INT DETERMINISTIC RETURN n * 2",
                "CREATE FUNCTION gone() RETURNS INT DETERMINISTIC RETURN 1",
                "DROP FUNCTION gone",
                "SET sql_mode = 'PIPES_AS_CONCAT'",
                "CREATE VIEW v AS SELECT a || 'b' AS ab FROM t");
        Await.until("the source tells the view", () -> catalog().views().containsKey(name("v")));
        sidecar.stop().start();
        assertThat(catalog().views().get(name("v")).select()).contains("concat(");
        assertThat(catalog().functions()).containsOnlyKeys(name("twice"));
        assertThat(catalog().functions().get(name("twice")).body()).isEqualTo("RETURN n * 2");
        assertThat(catalog().leftOut()).isEmpty();
    }

    private void run(String... statements) {
        mysql.executeIn(database, statements);
    }

    private static String grant(String privileges, String table) {
        return "GRANT " + privileges + " ON " + table + " TO " + ACCOUNT;
    }

    private TableName name(String table) {
        return new TableName(database, table);
    }

    private Catalog catalog() {
        return sidecar.awaitFresh().replicator().latest().catalog();
    }

    private List<String> rows(String table) {
        return sidecar.query("FROM " + catalog().tables().get(name(table)).sqlName() + " ORDER BY ALL").stream()
                .map(row -> row.get(0))
                .toList();
    }
}
