package dev.sideduck.replicator.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Batches that reach DuckDB in several pieces. */
class LargeBatchTest {
    @Test
    void whatOnlyTheLastPieceHoldsStillCounts() {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("pieces");
        server.executeIn(
                database,
                "CREATE TABLE digits (n INT PRIMARY KEY)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE t (id INT PRIMARY KEY, body TEXT, day DATE) CHARSET utf8mb4");
        try (Sidecar sidecar =
                new Sidecar(server, database).bufferBytes(256L << 20).start().awaitFresh()) {
            server.executeIn(
                    database,
                    "INSERT INTO t SELECT id, IF(id = 999, 'É', REPEAT('a', 12000)), '2024-01-01'"
                            + " FROM (SELECT a.n * 100 + b.n * 10 + c.n AS id FROM digits a, digits b, digits c) ids ORDER BY id");
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEmpty();

            server.executeIn(
                    database, "SET sql_mode = ''", "UPDATE t SET day = IF(id = 999, '2024-00-00', '2025-01-01')");
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEqualTo(List.of(new TableName(database, "t")));
        }
    }
}
