package dev.sideduck.replicator.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Seeded runs of changes to a few keys, which the writer must condense into one batch with MySQL's result. */
class BatchingTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("batching");
    private final Sidecar sidecar = new Sidecar(server, database);
    private final Random random = new Random(7);

    @AfterEach
    void close() {
        sidecar.close();
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void assertBatchesAreExact(String session, Supplier<String> statement) {
        sidecar.start().awaitFresh();
        for (int batch = 0; batch < 12; batch++) {
            List<String> statements = new ArrayList<>(
                    List.of(session, "SET binlog_row_image = " + pick("FULL", "MINIMAL", "NOBLOB"), "BEGIN"));
            for (int i = random.nextInt(1, 60); i > 0; i--) {
                statements.add(statement.get());
            }
            statements.add("COMMIT");
            server.executeIn(database, statements.toArray(String[]::new));
            sidecar.assertEqual();
        }
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void wholeAndPartialImagesWithAndWithoutAKey() {
        server.executeIn(
                database,
                "CREATE TABLE keyed (id INT PRIMARY KEY, a INT DEFAULT 3, b TEXT, c VARCHAR(5) DEFAULT 'é')",
                "CREATE TABLE keyless (id INT, a INT DEFAULT 3, b TEXT, c VARCHAR(5) DEFAULT 'é')");
        assertBatchesAreExact("DO 0", () -> {
            String table = pick("keyed", "keyless");
            String where = " WHERE id = " + random.nextInt(8) + " LIMIT 2";
            return pick(
                    "INSERT IGNORE INTO " + table + " (id) VALUES (" + random.nextInt(8) + ")",
                    "REPLACE INTO " + table + " VALUES (" + random.nextInt(8) + ", NULL, 'b', 'c')",
                    "UPDATE " + table + " SET a = " + pick("NULL", "1", "2") + where,
                    "UPDATE " + table + " SET b = " + pick("NULL", "'x'", "'ü'") + where,
                    "UPDATE IGNORE " + table + " SET id = " + random.nextInt(8) + where,
                    "DELETE FROM " + table + where);
        });
    }

    @Test
    void jsonLoggedAsDifferences() {
        assumeTrue(!Flavor.selected().isMariaDb() && Flavor.selected() != Flavor.MYSQL_5_7);
        String document =
                "JSON_OBJECT('pad', REPEAT('x', 500), 'a', JSON_ARRAY(1, JSON_OBJECT('b', 1.50), 'c, \"d\"'), 'é\"', JSON_OBJECT(), 'b b', 1e300)";
        server.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, other JSON, j JSON)",
                "INSERT INTO t VALUES (0, '[]', " + document + "), (1, NULL, " + document + ")");
        assertBatchesAreExact("SET binlog_row_value_options = PARTIAL_JSON", () -> {
            String path = "'$"
                    + pick(
                            ".a",
                            ".a[0]",
                            ".a[1].b",
                            ".a[last]",
                            ".a[last-1]",
                            ".a[7]",
                            ".\"b b\"",
                            ".\"b b\"[0]",
                            ".\"é\\\\\"\".k",
                            ".zz",
                            ".Z",
                            ".\"\\\\n\"")
                    + "'";
            String value = pick("1", "'s'", "NULL", "2.50", "JSON_ARRAY(1, 2)", "JSON_OBJECT('b', ']')");
            return "UPDATE t SET j = "
                    + pick(
                            "JSON_SET(j, " + path + ", " + value + ")",
                            "JSON_REPLACE(j, " + path + ", " + value + ")",
                            "JSON_REMOVE(j, " + path + ")",
                            "IF(RAND(1) < 0, j, " + document + ")")
                    + " WHERE id = " + random.nextInt(2);
        });
    }

    @Test
    void textThatIsNotUnicodeMakesOnlyItsTableStaleUntilItIsCorrected() {
        server.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(5) CHARACTER SET ucs2)",
                "CREATE TABLE other (id INT PRIMARY KEY)");
        sidecar.start().awaitFresh();
        server.executeIn(
                database,
                "BEGIN",
                "INSERT INTO other VALUES (1)",
                "INSERT INTO t VALUES (1, 'ok'), (2, X'D800')",
                "COMMIT");
        Await.until("the other table goes on", () -> sidecar.table("other").rows() == 1);

        assertThat(sidecar.table("t"))
                .extracting(ReplicaStatus.Table::state, ReplicaStatus.Table::rows)
                .containsExactly(ReplicaStatus.TableState.STALE, 0L);
        Await.untilPasses(() -> assertThat(sidecar.table("t").problem()).contains("column s", "not valid Unicode"));
        server.executeIn(database, "DELETE FROM t WHERE id = 2");
        sidecar.assertEqual();
    }
}
