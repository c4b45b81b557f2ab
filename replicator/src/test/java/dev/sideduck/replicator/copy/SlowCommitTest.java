package dev.sideduck.replicator.copy;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The source is made to sit on each transaction between the binlog and the engine, just when a copy begins. */
class SlowCommitTest {
    @ParameterizedTest
    @ValueSource(strings = {"--gtid-mode=ON", "--gtid-mode=OFF", "--gtid-mode=OFF --performance-schema=OFF"})
    void aCopyLosesNoTransactionThatIsLoggedButNotYetVisible(String settings) {
        assumeFalse(Flavor.selected().isMariaDb());
        List<String> options = new ArrayList<>(List.of("--sync-binlog=0", "--enforce-gtid-consistency=ON"));
        options.addAll(List.of(settings.split(" ", -1)));
        try (MySqlServer server = MySqlServer.start(Flavor.selected(), options)) {
            String database = server.createDatabase("slow");
            server.executeIn(
                    database,
                    "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)",
                    "SET GLOBAL binlog_group_commit_sync_delay = 700000");
            try (Sidecar sidecar = new Sidecar(server, database)) {
                try (Writers unused = new Writers(server, database, 1, random -> "INSERT INTO t VALUES ()")) {
                    sidecar.start().awaitFresh();
                }
                sidecar.assertEqual();
            }
        }
    }
}
