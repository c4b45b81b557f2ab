package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The binlog no longer leads on from the copy: purged, reset, damaged, or another server's. */
class LostHistoryTest {
    private static final String[] SHOP = {
        "CREATE DATABASE shop", "CREATE TABLE shop.visits (n INT)", "INSERT INTO shop.visits VALUES (1), (1)"
    };
    private static final String VISIT = "INSERT INTO shop.visits VALUES (2)";

    private final List<AutoCloseable> resources = new ArrayList<>();
    private MySqlServer mysql;
    private Admin admin;
    private FaultProxy proxy;
    private Sidecar sidecar;

    @AfterEach
    void stop() throws Exception {
        sidecar.close();
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void copiesAgainAfterAPurgeWhileTheOldCopyServes(boolean gtids) throws SQLException {
        start(gtids);
        sidecar.stop();
        mysql.execute(VISIT, "FLUSH BINARY LOGS");
        admin.purgeOldBinlogs();
        try (Connection blocker = mysql.connect()) {
            RunSql.execute(blocker, "LOCK TABLES shop.visits WRITE");
            sidecar.start();
            Await.until("a stale table", () -> sidecar.table("visits").state() == ReplicaStatus.TableState.STALE);
            assertThat(visits()).isEqualTo("2");
        }
        sidecar.assertEqual();
        assertThat(sidecar.table("visits").copies()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsItsPlaceWhileOnlyOtherTablesChange(boolean gtids) {
        start(gtids);
        mysql.execute("CREATE DATABASE other", "CREATE TABLE other.t (n INT)", "INSERT INTO other.t VALUES (1)");
        mysql.execute("FLUSH BINARY LOGS");
        sidecar.awaitFresh().stop();
        admin.purgeOldBinlogs();
        mysql.execute(VISIT);
        sidecar.start().assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noticesAResetEvenOnceTheNewBinlogHasGrownPastItsPlace(boolean gtids) {
        start(gtids);
        sidecar.stop();
        mysql.execute(VISIT);
        admin.resetBinlog();
        mysql.runScript("shop", (VISIT + ";").repeat(30));
        sidecar.start().assertEqual();

        admin.resetBinlog();
        mysql.execute(VISIT);
        sidecar.assertEqual();

        admin.resetBinlog("INSERT INTO shop.visits SELECT a.n FROM shop.visits a, shop.visits b");
        sidecar.assertEqual();
    }

    @Test
    void followsAFailoverByGtidWithoutACopy() {
        start(true);
        MySqlServer standby = standby();
        mysql.execute(VISIT);
        sidecar.awaitFresh();
        proxy.refuse();
        mysql.execute(VISIT);
        awaitVisits(standby, "4");
        standby.administer("STOP SLAVE");
        standby.execute(VISIT, "ALTER TABLE shop.visits ADD note INT DEFAULT 7");
        proxy.retarget(standby.port());
        proxy.heal();
        sidecar.assertEqual(standby, "shop");
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void stopsOnAStandbyThatLacksWhatWasAppliedAndGoesOnWithTheRightSource() {
        start(true);
        MySqlServer standby = standby();
        awaitVisits(standby, "2");
        standby.administer("STOP SLAVE");
        mysql.execute(VISIT);
        sidecar.awaitFresh();
        standby.execute("DELETE FROM shop.visits", "INSERT INTO shop.visits VALUES (9)");
        proxy.retarget(standby.port());
        assertStopsWith("lacks transactions", "3");

        proxy.retarget(mysql.port());
        mysql.execute(VISIT);
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void leavesTheCopyAloneOnAStrangerWithTheSameFileNames(boolean gtids) {
        start(gtids);
        // MariaDB has no UUID, so files of one name and server id are told apart by the second of their creation.
        mysql.execute("DO SLEEP(1)");
        MySqlServer stranger = server(gtids, 1);
        stranger.execute(SHOP);
        stranger.runScript("shop", (VISIT + ";").repeat(5));
        proxy.retarget(stranger.port());
        assertStopsWith("not the server", "2");
    }

    @Test
    void copiesAgainRatherThanApplyAnEventThatFailsItsChecksum() throws IOException {
        start(false);
        sidecar.stop();
        mysql.execute("INSERT INTO shop.visits VALUES (0x41414141)");
        List<String> binlog = admin.lastBinlog();
        mysql.execute("FLUSH BINARY LOGS");
        // The value ends before its event's checksum and the commit event.
        int lastByteOfValue = Integer.parseInt(binlog.get(1)) - 31 - 4 - 1;
        mysql.editDataFile(
                binlog.get(0), bytes -> assertThat(bytes[lastByteOfValue]++).isEqualTo((byte) 0x41));
        sidecar.start().assertEqual();
        assertThat(sidecar.table("visits").copies()).isEqualTo(2);
    }

    private void start(boolean gtids) {
        mysql = server(gtids, 1);
        admin = new Admin(mysql);
        mysql.execute(SHOP);
        proxy = new FaultProxy(mysql.port());
        resources.add(proxy);
        sidecar = new Sidecar(mysql, "shop").through(proxy.port()).start().awaitFresh();
    }

    private MySqlServer server(boolean gtids, int id) {
        Flavor flavor = Flavor.selected();
        List<String> options = new ArrayList<>(List.of("--server-id=" + id, "--log-slave-updates"));
        options.addAll(gtids || flavor.isMariaDb() ? flavor.gtidOptions() : List.of("--gtid-mode=OFF"));
        MySqlServer server = MySqlServer.start(flavor, options);
        resources.add(server);
        return server;
    }

    /** A replica whose files and offsets differ from the primary's. */
    private MySqlServer standby() {
        MySqlServer standby = server(true, 2);
        standby.execute("FLUSH LOCAL BINARY LOGS");
        standby.follow(mysql);
        return standby;
    }

    private static void awaitVisits(MySqlServer server, String count) {
        Await.untilPasses(() -> assertThat(new Admin(server).value("SELECT COUNT(*) FROM shop.visits"))
                .isEqualTo(count));
    }

    private void assertStopsWith(String problem, String visits) {
        Await.until("replication to stop", () -> sidecar.replicator().status().state() == ReplicaStatus.State.STOPPED);
        assertThat(sidecar.replicator().status().problem()).contains(problem, "--source");
        assertThat(visits()).isEqualTo(visits);
    }

    private String visits() {
        return sidecar.query("SELECT count(*) FROM shop.visits").get(0).get(0);
    }
}
