package dev.sideduck.replicator.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Foreign-key actions that the source does not log, on tables that are being copied. */
class CascadesDuringCopiesTest {
    private static MySqlServer mysql;

    private final String database = mysql.createDatabase("cycle");
    private final Sidecar sidecar = new Sidecar(mysql, database);

    @BeforeAll
    static void startServer() {
        mysql = MySqlServer.start("--loose-innodb-native-foreign-keys=ON");
    }

    @AfterAll
    static void stopServer() {
        mysql.close();
    }

    @AfterEach
    void stop() {
        sidecar.close();
    }

    /** Each table refers to the next, and the last to the first. Chains of references end after a few steps. */
    private void createRing(List<String> actions) {
        StringBuilder script = new StringBuilder(
                "SET foreign_key_checks = 0; CREATE TABLE digits (d INT PRIMARY KEY); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);");
        for (int i = 0; i < actions.size(); i++) {
            script.append("""
                CREATE TABLE t%1$d (id INT PRIMARY KEY, ref INT, note VARCHAR(80), FOREIGN KEY (ref) REFERENCES t%2$d (id) ON DELETE %3$s) CHARSET utf8mb4;
                INSERT INTO t%1$d SELECT n, IF(n %% 5 = 0, NULL, n - 1), CONCAT('ноль', LEFT(SHA2(n, 256), 40))
                    FROM (SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d AS n FROM digits a, digits b, digits c, digits e, digits f WHERE f.d < 2) s;
                """.formatted(i, (i + 1) % actions.size(), actions.get(i)));
        }
        mysql.runScript(database, "SET NAMES utf8mb4;" + script);
    }

    private Writers deleters(int tables) {
        return new Writers(mysql, database, 1, random -> switch (random.nextInt(4)) {
            case 0, 2 -> "DO SLEEP(0.1)";
            case 1 ->
                "INSERT IGNORE INTO t" + random.nextInt(tables) + " VALUES (" + random.nextInt(20_000) + ", "
                        + random.nextInt(20_000) + ", 'back')";
            default -> "DELETE IGNORE FROM t" + random.nextInt(tables) + " WHERE id = " + random.nextInt(20_000);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"CASCADE,SET NULL", "CASCADE,CASCADE,CASCADE"})
    void aFirstCopyOfACycleEndsWhileDeletesGoOn(String ring) {
        List<String> actions = List.of(ring.split(",", -1));
        createRing(actions);
        try (Writers unused = deleters(actions.size())) {
            sidecar.start().awaitFresh();
        }
        sidecar.assertEqual();
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf8mb4_general_ci", "utf8mb4_unicode_ci", "utf8mb4_unicode_520_ci", "utf8mb4_bin"})
    void textKeysMatchByTheirCollation(String collation) {
        mysql.runScript(database, """
        SET NAMES utf8mb4;
        CREATE TABLE tags (name VARCHAR(20) PRIMARY KEY) CHARSET utf8mb4 COLLATE %1$s;
        CREATE TABLE items (id INT PRIMARY KEY AUTO_INCREMENT, tag VARCHAR(20), FOREIGN KEY (tag) REFERENCES tags (name) ON DELETE CASCADE ON UPDATE CASCADE) CHARSET utf8mb4 COLLATE %1$s;
        INSERT INTO tags VALUES ('café'), ('Straße'), ('ЧАЙ'), ('茶'), ('tea');
        INSERT IGNORE INTO items (tag) VALUES ('CAFE'), ('café '), ('Café'), ('strasse'), ('strase'), ('Straße'), ('чай'), ('ЧАЙ'), ('茶'), ('TEA'), ('téa'), ('tea'), (NULL);
        """.formatted(collation));
        sidecar.start().awaitFresh();
        mysql.runScript(
                database,
                "SET NAMES utf8mb4; DELETE FROM tags WHERE name IN ('café', 'Straße', 'tea'); UPDATE tags SET name = 'τσάι' WHERE name = 'ЧАЙ';");
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void aVirtualColumnThatCannotBeComputedHereIsCopiedAgain() {
        mysql.runScript(database, """
        CREATE TABLE users (id INT PRIMARY KEY);
        CREATE TABLE tickets (id INT PRIMARY KEY, owner INT, free TINYINT AS (owner IS NULL) VIRTUAL, FOREIGN KEY (owner) REFERENCES users (id) ON DELETE SET NULL);
        INSERT INTO users VALUES (1), (2);
        INSERT INTO tickets (id, owner) VALUES (1, 1), (2, 2);
        """);
        sidecar.start().awaitFresh();
        mysql.executeIn(database, "DELETE FROM users WHERE id = 1");
        sidecar.assertEqual();
    }

    @Test
    void aResyncedTableIsFedUntilItsSwap() {
        createRing(List.of("CASCADE", "CASCADE"));
        sidecar.start().awaitFresh();
        List<TableName> both = List.of(new TableName(database, "t0"), new TableName(database, "t1"));
        try (Writers unused = deleters(2)) {
            sidecar.replicator().resync(both.get(0));
            Await.until("the swap", () -> {
                assertThat(sidecar.replicator().latest().mismatch(both)).isEmpty();
                return sidecar.table("t0").copies() == 2;
            });
        }
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).containsExactly(both.get(0));
    }
}
