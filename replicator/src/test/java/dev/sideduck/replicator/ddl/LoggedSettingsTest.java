package dev.sideduck.replicator.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sessions whose settings change what the binlog says. They cannot run beside the scenarios, whose tables they reach. */
class LoggedSettingsTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("settings");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @Test
    void writesLoggedAsStatementsAreNotLostWhereverTheyStart() {
        String other = mysql.createDatabase("outside");
        mysql.executeIn(
                database,
                "CREATE TABLE stock (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE log (id INT)",
                "INSERT INTO stock VALUES (1, 5), (2, 6)");
        mysql.executeIn(
                other,
                "CREATE TABLE plain (id INT)",
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES parent (id))",
                "CREATE TRIGGER a AFTER INSERT ON plain FOR EACH ROW INSERT INTO " + database + ".log VALUES (NEW.id)",
                "CREATE TRIGGER b AFTER INSERT ON parent FOR EACH ROW INSERT INTO " + database + ".log VALUES (NEW.id)",
                "CREATE VIEW v AS SELECT * FROM " + database + ".stock",
                "CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN DELETE FROM v WHERE id = 2; RETURN 1; END");
        sidecar.start().awaitFresh();
        for (String write : List.of(
                "/* batch */ UPDATE " + database + ".stock SET n = n * 2",
                "INSERT INTO plain SELECT id FROM " + database + ".stock",
                "INSERT INTO parent VALUES (7)",
                "UPDATE v SET n = 0",
                "DO f()")) {
            mysql.executeIn(other, "SET binlog_format = STATEMENT", write);
            sidecar.assertEqual();
        }
        mysql.execute("DROP DATABASE " + other);
    }

    @Test
    void aNewTableTakesTheSessionsDefaultCollation() {
        boolean mariaDb = mysql.flavor().isMariaDb();
        assumeTrue(mariaDb || !mysql.flavor().toString().endsWith("5.7"));
        sidecar.start().awaitFresh();
        mysql.executeIn(
                database,
                mariaDb
                        ? "SET character_set_collations = ''"
                        : "SET default_collation_for_utf8mb4 = utf8mb4_general_ci",
                "CREATE TABLE general (s CHAR(1)) CHARSET utf8mb4",
                mariaDb ? "SET character_set_collations = 'latin1=latin1_bin'" : "SET collation_server = latin1_bin",
                mariaDb
                        ? "CREATE TABLE bin (s CHAR(1)) CHARSET latin1"
                        : "CREATE TABLE bin (s CHAR(1)) COLLATE latin1_bin");
        assertThat(sidecar.awaitFresh().replicator().latest().catalog().tables().values())
                .map(table -> table.schema().defaultCollation().name())
                .containsExactly("latin1_bin", "utf8mb4_general_ci");
        assertThat(sidecar.copiedAgain()).isEmpty();
    }
}
