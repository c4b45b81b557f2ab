package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** DuckDB's statistics of a row group still count its deleted rows, so no answer may rest on them. */
class WornTablesTest {
    private static final String QUERIES = """
            SELECT * FROM t LIMIT 1
            SELECT * FROM t ORDER BY id LIMIT 1
            SELECT * FROM t ORDER BY id DESC LIMIT 1
            SELECT * FROM t ORDER BY id LIMIT 3 OFFSET 2
            SELECT * FROM t ORDER BY id DESC LIMIT 2 OFFSET 5
            SELECT * FROM t ORDER BY id LIMIT 5 OFFSET 130000
            SELECT * FROM t WHERE n > 2 ORDER BY id DESC LIMIT 4
            SELECT * FROM t ORDER BY id DESC LIMIT 100
            SELECT * FROM t ORDER BY day DESC, id LIMIT 1000
            SELECT * FROM t WHERE n > 2 ORDER BY n, id DESC LIMIT 300 OFFSET 300
            SELECT n FROM t ORDER BY n LIMIT 2
            SELECT n FROM t ORDER BY n DESC LIMIT 2
            SELECT day FROM t ORDER BY day DESC LIMIT 1
            SELECT MIN(id), MAX(id), COUNT(*) FROM t
            SELECT MIN(n), MAX(n), MIN(day), MAX(day) FROM t
            SELECT COUNT(n), COUNT(day) FROM t
            SELECT COUNT(*) FROM t WHERE n IS NULL
            SELECT COUNT(*) FROM t WHERE id > 0
            SELECT * FROM t WHERE id = (SELECT MAX(id) FROM t)
            SELECT COUNT(*) FROM t a JOIN t b ON a.id = b.n
            """;

    @Test
    void rowsAtTheEdgesOfARowGroupMoveAway() throws Exception {
        try (CopiedDatabase database = table(6)) {
            database.restart();
            database.write("UPDATE t SET id = id + 20 WHERE id > 4");
            database.restart();
            database.write("UPDATE t SET id = id + 1 WHERE id < 5 ORDER BY id DESC");
            assertThat(QueryFile.failures(database.oracle(), QUERIES)).isEmpty();
            database.write("UPDATE t SET id = id + 100 WHERE id > 20");
            assertThat(QueryFile.failures(database.oracle(), QUERIES)).isEmpty();
        }
    }

    @Test
    void randomWritesWearSeveralRowGroups() throws Exception {
        Random random = new Random(Long.getLong("sideduck.seed", 0));
        try (CopiedDatabase database = table(135_000)) {
            for (int round = 1; round <= 12; round++) {
                String edge = " ORDER BY " + (random.nextBoolean() ? "id" : "n") + (random.nextBoolean() ? "" : " DESC")
                        + ", id LIMIT " + (1 + random.nextInt(2_000));
                String write = switch (random.nextInt(4)) {
                    case 0 -> "DELETE FROM t" + edge;
                    case 1 -> "UPDATE t SET n = NULLIF(id % 9, 0), day = NULL" + edge;
                    case 2 -> "UPDATE IGNORE t SET id = -id" + edge;
                    default -> "UPDATE t SET n = id + 7, day = day - INTERVAL 900 DAY" + edge;
                };
                database.write(write);
                assertThat(QueryFile.failures(database.oracle(), QUERIES))
                        .as("round %d: %s", round, write)
                        .isEmpty();
                if (round % 3 == 0) {
                    database.restart();
                }
            }
        }
    }

    private static CopiedDatabase table(int rows) {
        return new CopiedDatabase(name -> MySqlServer.shared()
                .executeIn(
                        name,
                        "CREATE TABLE digits (d INT PRIMARY KEY)",
                        "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7)",
                        "CREATE TABLE t (id INT PRIMARY KEY, n INT, day DATE)",
                        """
                        INSERT INTO t SELECT id, id, '2020-01-01' + INTERVAL id DIV 100 DAY FROM (
                          SELECT 1 + a.d + 8 * b.d + 64 * c.d + 512 * e.d + 4096 * f.d + 32768 * g.d AS id
                          FROM digits a, digits b, digits c, digits e, digits f, digits g) ids
                        WHERE id <= %d ORDER BY id""".formatted(rows)));
    }
}
