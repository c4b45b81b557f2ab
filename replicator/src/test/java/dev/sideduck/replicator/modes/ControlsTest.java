package dev.sideduck.replicator.modes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.ReplicaStatus.State;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ControlsTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("controls");
    private final Sidecar sidecar = new Sidecar(server, database);

    ControlsTest() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    }

    @AfterEach
    void close() {
        sidecar.close();
    }

    private List<List<String>> rows() {
        return sidecar.query("FROM \"" + database + "\".t ORDER BY id");
    }

    @Test
    void aPauseLastsOverARestartWhileLagGrows() {
        sidecar.start().awaitFresh().replicator().pause();
        server.executeIn(database, "INSERT INTO t VALUES (2)");
        sidecar.stop().start();
        Await.until("lag grows", () -> sidecar.replicator().status().lagSeconds() > 1);

        assertThat(sidecar.replicator().status().state()).isEqualTo(State.PAUSED);
        assertThat(rows()).hasSize(1);
        assertThatThrownBy(
                        () -> sidecar.replicator().awaitFresh(System.nanoTime(), table -> true, Duration.ofMillis(50)))
                .hasMessageContaining("paused");
        sidecar.replicator().resume();
        sidecar.assertEqual();
    }

    @Test
    void aResyncBringsWhatBypassedTheBinlog() {
        sidecar.start().awaitFresh();
        server.executeIn(database, "SET sql_log_bin = 0", "INSERT INTO t VALUES (2)");
        assertThatThrownBy(() -> sidecar.replicator().resync(new TableName(database, "nope")))
                .hasMessageContaining("not replicated");
        sidecar.replicator().resync(null);
        sidecar.assertEqual();
        assertThat(sidecar.table("t").copies()).isEqualTo(2);
    }

    @Test
    void aResyncOfAllAcceptsAnotherSource() {
        try (FaultProxy proxy = new FaultProxy(server.port());
                MySqlServer other = MySqlServer.start()) {
            other.execute("CREATE DATABASE " + database, "CREATE TABLE " + database + ".u (id INT)");
            sidecar.through(proxy.port()).start().awaitFresh();
            proxy.retarget(other.port());
            proxy.cut();
            Await.until("it stops", () -> sidecar.replicator().status().state() == State.STOPPED);
            sidecar.replicator().resync(null);
            sidecar.assertEqual(other, database);
        }
    }

    @Test
    void aChangeOfTheSourcesTimeZoneIsNoticed() {
        try (MySqlServer own = MySqlServer.start();
                Sidecar following = new Sidecar(own, null).start().awaitFresh()) {
            own.execute("SET GLOBAL time_zone = '+05:45'");
            Await.untilPasses(() -> assertThat(
                            following.replicator().latest().catalog().source().timeZone())
                    .isEqualTo("+05:45"));
        }
    }

    @Test
    void aSkippedColumnStaysOutThroughRenamesAndRestarts() {
        sidecar.start().awaitFresh().replicator().setDriftPolicy(DriftPolicy.SKIP);
        server.executeIn(
                database,
                "ALTER TABLE t ADD a TEXT FIRST",
                "INSERT INTO t VALUES ('x', 2), (NULL, 3), ('y', 4)",
                "ALTER TABLE t CHANGE a b TEXT");
        sidecar.awaitFresh().stop().start().assertEqual();

        assertThat(sidecar.replicator().driftPolicy()).isEqualTo(DriftPolicy.SKIP);
        assertThat(rows()).allMatch(row -> row.size() == 1).hasSize(4);
        assertThat(sidecar.replicator().drifts())
                .extracting(Drift::column, Drift::action, Drift::seen, Drift::sample)
                .containsExactly(tuple("b", Drift.Action.SKIPPED, 2L, "x"));

        sidecar.replicator().setDriftPolicy(DriftPolicy.ADD);
        sidecar.replicator().resync(null);
        sidecar.assertEqual();
        assertThat(rows()).allMatch(row -> row.size() == 2);
    }

    @Test
    void thePausePolicyStopsBeforeEachNewColumn() {
        sidecar.start().awaitFresh().replicator().setDriftPolicy(DriftPolicy.PAUSE);
        server.executeIn(
                database,
                "INSERT INTO t VALUES (2)",
                "ALTER TABLE t ADD a INT DEFAULT 5",
                "INSERT INTO t VALUES (3, 6)",
                "ALTER TABLE t ADD b INT AS (a + 1)");
        Await.until("it pauses", () -> sidecar.replicator().status().state() == State.PAUSED);
        assertThat(rows()).containsExactly(List.of("1"), List.of("2"));
        assertThat(sidecar.replicator().status().problem()).contains("t.a");

        sidecar.stop().start().replicator().resume();
        Await.until("it pauses again", () -> sidecar.replicator().drifts().size() == 2);
        assertThat(sidecar.replicator().drifts())
                .extracting(Drift::column, Drift::action)
                .containsExactly(tuple("a", Drift.Action.ADDED), tuple("b", Drift.Action.PAUSED));
        sidecar.replicator().resume();
        sidecar.assertEqual();
    }
}
