package dev.sideduck.replicator.modes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An excluded column's values reach no table of the file, whatever statements do to its name. */
class ExclusionsTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("excluded");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @BeforeEach
    void createTable() {
        mysql.executeIn(
                database,
                "CREATE TABLE u (id INT PRIMARY KEY, secret VARCHAR(9), name VARCHAR(9))",
                "INSERT INTO u VALUES (1, 'SECRET', 'ann')");
        exclude("secret");
    }

    private void exclude(String... columns) {
        sidecar.rules(
                new TableRule(database + ".u", TableRule.Mode.BINLOG, List.of(columns), null, null, null, true),
                new TableRule(database + ".*", TableRule.Mode.BINLOG, List.of(), null, null, null, true));
    }

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE u CHANGE secret old VARCHAR(9); ALTER TABLE u CHANGE old older VARCHAR(9); UPDATE u SET name = 'bo';",
                "ALTER TABLE u CHANGE secret old CHAR(6) CHARSET ascii, MODIFY name CHAR(3); UPDATE u SET name = 'bo';",
                "ALTER TABLE u CHANGE secret old VARCHAR(9), ADD secret INT; UPDATE u SET name = 'bo';",
                "RENAME TABLE u TO v; ALTER TABLE v CHANGE secret old VARCHAR(9); RENAME TABLE v TO w; UPDATE w SET name = 'bo';",
                "CREATE TABLE saved LIKE u; INSERT INTO saved SELECT * FROM u;",
                "CREATE TABLE u_backup (id INT, secret VARCHAR(9)); INSERT INTO u_backup SELECT id, secret FROM u;",
                "CREATE TABLE _u_gho LIKE u; ALTER TABLE _u_gho CHANGE secret hidden VARCHAR(9); INSERT INTO _u_gho SELECT * FROM u; RENAME TABLE u TO _u_del, _u_gho TO u; UPDATE u SET name = 'bo';",
                "ALTER TABLE u CHANGE secret old VARCHAR(9); DROP TABLE u; CREATE TABLE u (id INT PRIMARY KEY, old VARCHAR(9)); INSERT INTO u VALUES (1, 'SECRET');"
            })
    void survives(String script) {
        sidecar.start().awaitFresh();
        mysql.runScript(database, script);
        sidecar.assertEqual();
        assertThat(everyValue()).doesNotContain("SECRET");
        sidecar.stop().start().replicator().resync(null);
        sidecar.assertEqual();
        assertThat(everyValue()).doesNotContain("SECRET");
    }

    @Test
    void coversAShadowTableThatIsThereAtFirstStart() {
        mysql.runScript(database, "CREATE TABLE _u_old LIKE u; INSERT INTO _u_old SELECT * FROM u;");
        sidecar.start().assertEqual();
        assertThat(everyValue()).contains("ann").doesNotContain("SECRET");
    }

    @Test
    void isReportedOnceItMatchesNothingAndEndsWithItsRule() {
        sidecar.start().awaitFresh();
        assertThat(sidecar.replicator().status().problem()).isNull();
        mysql.executeIn(database, "ALTER TABLE u CHANGE secret old VARCHAR(9)");
        assertThat(sidecar.awaitFresh().replicator().status().problem()).contains("secret of " + database + ".u");
        exclude();
        sidecar.stop().start().assertEqual();
        assertThat(everyValue()).contains("SECRET");
        assertThat(sidecar.replicator().status().problem()).isNull();
    }

    private String everyValue() {
        return sidecar.replicator().latest().catalog().tables().values().stream()
                        .map(table -> sidecar.query("FROM " + table.sqlName()).toString())
                        .collect(Collectors.joining())
                + sidecar.replicator().drifts();
    }
}
