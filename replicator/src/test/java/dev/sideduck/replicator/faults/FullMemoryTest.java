package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class FullMemoryTest {
    private static final String GREEDY = "SELECT len(list(range ORDER BY range % 7)) FROM range(1000000000)";

    // Without a key, a batch that is applied twice shows. A COMMIT can report a lack of memory after it took effect.
    @Test
    void eachRowIsAppliedOnceWhileAnUnguardedQueryFillsTheMemoryAgainAndAgain() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("full_memory");
        server.executeIn(database, "CREATE TABLE t (n INT)");
        try (Sidecar sidecar = new Sidecar(server, database)
                        .duckDbBytes(48 << 20)
                        .start()
                        .awaitFresh();
                Connection source = server.connect(database)) {
            AtomicBoolean enough = new AtomicBoolean();
            CompletableFuture<Integer> failures = CompletableFuture.supplyAsync(() -> fillUntil(enough, sidecar));
            try {
                for (int n = 0; n < 1000; n++) {
                    RunSql.execute(source, "INSERT INTO t VALUES (" + n + ")");
                    sidecar.awaitFresh();
                }
            } finally {
                enough.set(true);
            }

            assertThat(failures.join()).isPositive();
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEmpty();
        }
    }

    private static int fillUntil(AtomicBoolean enough, Sidecar sidecar) {
        int failures = 0;
        do {
            try (ReplicaReader reader = sidecar.replicator().openReader();
                    Statement statement = reader.connection().createStatement()) {
                statement.executeQuery(GREEDY).next();
            } catch (SQLException e) {
                failures++;
            }
        } while (!enough.get());
        return failures;
    }
}
