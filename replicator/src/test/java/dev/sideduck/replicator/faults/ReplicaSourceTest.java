package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** The source is itself a replica, or stops meeting what was checked at the start. */
class ReplicaSourceTest {
    private static final String VISIT = "INSERT INTO shop.visits VALUES (1)";
    private static final String ACCOUNT = MySqlServer.USER + "@'%'";

    private Sidecar sidecar;

    @Test
    void freshnessFollowsThePrimaryAndSaysWhatStandsInItsWay() {
        try (MySqlServer primary = MySqlServer.start(Flavor.selected(), options(1));
                MySqlServer replica = MySqlServer.start(Flavor.selected(), options(2));
                Sidecar started = new Sidecar(replica, "shop")) {
            sidecar = started;
            primary.execute("CREATE DATABASE shop", "CREATE TABLE shop.visits (n INT)", VISIT);
            replica.follow(primary);
            Await.untilPasses(() -> new Admin(replica).value("SELECT n FROM shop.visits"));
            sidecar.start();
            if (replica.flavor().isMariaDb()) {
                assertNotFresh("GRANT SLAVE MONITOR");
                replica.execute("SET sql_log_bin = 0", "GRANT SLAVE MONITOR ON *.* TO " + ACCOUNT);
            }
            sidecar.assertEqual(primary, "shop");

            replica.administer("STOP SLAVE SQL_THREAD");
            primary.execute(VISIT);
            assertNotFresh("START REPLICA");

            replica.administer("STOP SLAVE", "CHANGE MASTER TO MASTER_DELAY = 2", "START SLAVE");
            primary.execute(VISIT);
            sidecar.assertEqual(primary, "shop");

            filter(replica, "shop.visits");
            assertNotFresh("changes to shop.visits");
            filter(replica, "shop.others");
            sidecar.awaitFresh();

            replica.execute("SET sql_log_bin = 0", "REVOKE REPLICATION SLAVE ON *.* FROM " + ACCOUNT);
            awaitProblem("GRANT REPLICATION SLAVE");
            replica.execute("SET sql_log_bin = 0", "GRANT REPLICATION SLAVE ON *.* TO " + ACCOUNT);
            Await.until("the problem to go", () -> status().problem() == null);

            restart(replica, "--binlog-ignore-db=scratch");
            awaitProblem("accept_binlog_filters");
            assertThat(status().state()).isEqualTo(ReplicaStatus.State.STOPPED);

            restart(replica, "--log-slave-updates=OFF");
            assertNotFresh("log_slave_updates");
            primary.execute(VISIT);
            Await.until(
                    "the write",
                    () -> new Admin(replica)
                            .value("SELECT COUNT(*) FROM shop.visits")
                            .equals("4"));
            replica.administer("STOP SLAVE", "RESET SLAVE ALL");
            sidecar.assertEqual(primary, "shop");
        }
    }

    private static List<String> options(int serverId) {
        List<String> options =
                new ArrayList<>(List.of("--server-id=" + serverId, "--log-slave-updates", "--relay-log=relay"));
        options.addAll(Flavor.selected().gtidOptions());
        return options;
    }

    private static void restart(MySqlServer replica, String option) {
        List<String> options = options(2);
        options.add(option);
        replica.restartWith(options.toArray(String[]::new));
    }

    private static void filter(MySqlServer replica, String table) {
        replica.administer(
                "STOP SLAVE",
                replica.flavor().isMariaDb()
                        ? "SET GLOBAL replicate_ignore_table = '" + table + "'"
                        : "CHANGE REPLICATION FILTER REPLICATE_IGNORE_TABLE = (" + table + ")",
                "START SLAVE");
    }

    private void assertNotFresh(String problem) {
        awaitProblem(problem);
        assertThatThrownBy(
                        () -> sidecar.replicator().awaitFresh(System.nanoTime(), table -> true, Duration.ofMillis(600)))
                .isInstanceOf(TimeoutException.class);
        assertThat(status().lagSeconds()).isGreaterThan(0.6);
    }

    private void awaitProblem(String problem) {
        Await.untilPasses(() -> assertThat(Objects.toString(status().problem())).contains(problem));
    }

    private ReplicaStatus status() {
        return sidecar.replicator().status();
    }
}
