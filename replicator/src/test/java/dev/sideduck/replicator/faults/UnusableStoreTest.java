package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class UnusableStoreTest {
    // No statement causes a fatal error at will. Detaching the file has its effect: every later use of it fails.
    @Test
    void theDatabaseIsOpenedAgainAndReplicationGoesOn() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("unusable");
        server.executeIn(database, "CREATE TABLE t (id INT)", "INSERT INTO t VALUES (1)");
        try (Sidecar sidecar = new Sidecar(server, database).start().awaitFresh();
                ReplicaReader reader = sidecar.replicator().openReader()) {
            RunSql.execute(
                    reader.connection(), "ATTACH ':memory:' AS other", "USE other", "DETACH " + DuckSql.DATABASE);
            server.executeIn(database, "INSERT INTO t VALUES (2)");

            Await.until("old readers are ended", () -> !reader.usable());
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEmpty();
        }
    }
}
