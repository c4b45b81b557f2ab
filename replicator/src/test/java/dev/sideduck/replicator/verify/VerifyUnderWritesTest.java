package dev.sideduck.replicator.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.replicator.copy.Writers;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Both sides are live: changes raise no alarm, hide no difference, and are never undone by a repair. */
class VerifyUnderWritesTest {
    private static final int RUNS = Integer.getInteger("sideduck.verifyRuns", 3);

    private static Writers writers(Verifying it, int count, Function<Random, String> statement) {
        return new Writers(it.server, it.database, count, statement);
    }

    private static String churn(Random random, String table) {
        int id = 1 + random.nextInt(40);
        return switch (random.nextInt(5)) {
            case 0 -> "DELETE FROM " + table + " WHERE id = " + id;
            case 1 -> "REPLACE INTO " + table + " VALUES (" + id + ", 0, 'new')";
            case 2 -> "UPDATE IGNORE " + table + " SET id = " + (1 + random.nextInt(40)) + " WHERE id = " + id;
            // Goes back and forth, so that equal values at two moments prove nothing about the time between.
            default -> "UPDATE " + table + " SET hot = 1 - hot WHERE id <= 20";
        };
    }

    @Test
    void findsOnlyTheUnloggedWrites() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE keyed (id INT PRIMARY KEY, hot INT, cold VARCHAR(9))",
                    "CREATE TABLE keyless (id INT, hot INT, cold VARCHAR(9), KEY (id))",
                    Verifying.fill("keyed", "n, 0, 'old'", 2000),
                    "INSERT INTO keyless SELECT * FROM keyed");
            it.start();
            try (Writers unused = writers(it, 2, random -> churn(random, random.nextBoolean() ? "keyed" : "keyless"))) {
                for (int run = 0; run < RUNS; run++) {
                    assertThat(it.verify(run % 2 == 0)).isEqualTo(Map.of("keyed", "EQUAL", "keyless", "EQUAL"));
                }
                it.unlogged("UPDATE keyed SET cold = 'x' WHERE id = 999", "DELETE FROM keyless WHERE id = 999");
                assertThat(it.verify(false))
                        .isEqualTo(Map.of("keyed", "DIFFERENT 0/0/1", "keyless", "DIFFERENT 0/1/0"));
                assertThat(it.verify(true)).isEqualTo(Map.of("keyed", "REPAIRED 0/0/1", "keyless", "REPAIRED 0/1/0"));
            }
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void repairsARowThatNeverRests() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE t (id INT PRIMARY KEY, hot INT, cold INT)",
                    "INSERT INTO t VALUES (1, 0, 0), (2, 0, 0)");
            it.start();
            // Minimal images never log the cold column, so replication alone would leave it wrong.
            try (Writers unused =
                    writers(it, 1, alternating("SET binlog_row_image = MINIMAL", "UPDATE t SET hot = hot + 1"))) {
                it.unlogged("UPDATE t SET cold = 7 WHERE id = 1");
                assertThat(it.verify(false)).containsEntry("t", "DIFFERENT 0/0/1");
                assertThat(it.verify(true)).containsEntry("t", "REPAIRED 0/0/1");
            }
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    /** For one writer: the first statement once, then the others in turn. */
    private static Function<Random, String> alternating(String first, String... others) {
        int[] calls = {-1};
        return random -> ++calls[0] == 0 ? first : others[(calls[0] - 1) % others.length];
    }

    @Test
    void finishesOnChangesThatCannotBeReplayed() {
        assumeTrue(Flavor.selected() == Flavor.MYSQL_9);
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE t (id INT PRIMARY KEY, j JSON)",
                    Verifying.fill("t", "n, '{\"n\": 0, \"text\": \"long enough for a partial update\"}'", 50));
            it.start();
            try (Writers unused = writers(
                    it,
                    1,
                    alternating(
                            "SET binlog_row_image = MINIMAL, binlog_row_value_options = PARTIAL_JSON",
                            "UPDATE t SET j = JSON_SET(j, '$.n', CAST(j->>'$.n' AS UNSIGNED) + 1) WHERE id <= 5",
                            "UPDATE t SET id = -id WHERE id IN (9, -9)"))) {
                it.unlogged("UPDATE t SET j = '1' WHERE id = 30");
                assertThat(it.verify(true)).containsEntry("t", "REPAIRED 0/0/1");
            }
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void allowsForForeignKeyActions() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE parent (id INT PRIMARY KEY)",
                    "CREATE TABLE keyed (p INT, n INT, v INT, PRIMARY KEY (p, n),"
                            + " FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                    "CREATE TABLE keyless (p INT, n INT,"
                            + " FOREIGN KEY (p) REFERENCES parent (id) ON DELETE SET NULL ON UPDATE CASCADE)",
                    Verifying.fill("parent", "n", 9),
                    Verifying.fill("keyed", "1 + n % 9, n, 0", 90),
                    Verifying.fill("keyless", "1 + n % 9, n", 90));
            it.start();
            try (Writers unused = writers(
                    it,
                    1,
                    alternating(
                            "DO 1",
                            "UPDATE parent SET id = -id WHERE id IN (1, -1)",
                            "DELETE FROM parent WHERE id = 2",
                            "INSERT INTO parent VALUES (2)",
                            "INSERT INTO keyed VALUES (2, 1, 0)",
                            "UPDATE keyless SET p = 2 WHERE p IS NULL",
                            // Each action costs the replicator a few statements.
                            "DO SLEEP(0.1)"))) {
                it.unlogged("UPDATE keyed SET v = 1 WHERE p = 5");
                assertThat(it.verify(true))
                        .isEqualTo(Map.of("parent", "EQUAL", "keyed", "REPAIRED 0/0/10", "keyless", "EQUAL"));
                for (int run = 0; run < RUNS; run++) {
                    assertThat(it.verify(true).values()).containsOnly("EQUAL");
                }
            }
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void startsAgainAfterDdl() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged("CREATE TABLE t (id INT PRIMARY KEY, v INT)", Verifying.fill("t", "n, n", 400));
            it.start(new VerifySettings(400, null, false, Await.PATIENCE));
            for (String[] ddl : new String[][] {
                {"ALTER TABLE t MODIFY v BIGINT"}, {"TRUNCATE t", Verifying.fill("t", "n, -n", 300)}, {"DROP TABLE t"}
            }) {
                Verification run = it.submit(true);
                Await.until("the first rows", () -> run.progress().rowsRead() > 0);
                it.logged(ddl);
                assertThat(Verifying.finish(run).results().get(0).outcome())
                        .isIn(TableResult.Outcome.EQUAL, TableResult.Outcome.SKIPPED);
                it.sidecar.assertEqual();
            }
        }
    }
}
