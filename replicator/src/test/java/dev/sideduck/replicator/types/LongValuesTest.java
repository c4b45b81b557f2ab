package dev.sideduck.replicator.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Long types are compressed in another way than the rest, which shows only after a checkpoint. */
class LongValuesTest {
    // Empty ones, runs of NULL longer than a vector, and a few that span several blocks.
    private static final String VALUE = "CASE WHEN id % 7 = 0 OR id BETWEEN 3000 AND 8000 THEN NULL"
            + " ELSE REPEAT(SHA2(id, 256), IF(id % 2500 = 1, 12000, CRC32(id) % 5)) END";

    @Test
    void surviveFoldingMergingAndChangesOfType() {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("long_values");
        server.executeIn(
                database,
                "CREATE TABLE digits (n INT PRIMARY KEY)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE t (id INT PRIMARY KEY, words MEDIUMTEXT, bytes MEDIUMBLOB, doc JSON, unused TEXT) CHARSET utf8mb4",
                "INSERT INTO t SELECT id, v, UNHEX(v), JSON_ARRAY(id, v), NULL FROM (SELECT id, " + VALUE + " AS v FROM"
                        + " (SELECT a.n * 1000 + b.n * 100 + c.n * 10 + d.n AS id FROM digits a, digits b, digits c, digits d) ids) vs");
        try (Sidecar sidecar = new Sidecar(server, database).start().awaitFresh()) {
            sidecar.stop().start().assertEqual();
            assertThat(
                            sidecar.query(
                                    "SELECT DISTINCT compression FROM pragma_storage_info('" + database
                                            + ".\"t with spacers \"') WHERE column_name IN ('words', 'bytes', 'doc') AND segment_type <> 'VALIDITY'"))
                    .containsExactly(List.of("ZSTD"));

            server.executeIn(
                    database,
                    "UPDATE t SET words = CONCAT('é', words), doc = NULL WHERE id % 3 = 1",
                    "DELETE FROM t WHERE id % 5 = 0",
                    "ALTER TABLE t MODIFY words LONGTEXT, ADD more TEXT AFTER id");
            sidecar.awaitFresh().stop().start().assertEqual();

            assertThat(sidecar.copiedAgain()).isEmpty();
        }
    }
}
