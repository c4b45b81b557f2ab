package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The network fails. The table has no key, so a row that is lost or doubled stays so. */
class ConnectionFaultsTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("connection");
    private final FaultProxy proxy = new FaultProxy(mysql.port());
    private final Sidecar sidecar = new Sidecar(mysql, database).through(proxy.port());

    @BeforeEach
    void createTable() {
        mysql.executeIn(database, "CREATE TABLE visits (n INT, pad CHAR(50))", "INSERT INTO visits VALUES (1, '')");
    }

    @AfterEach
    void stop() {
        sidecar.close();
        proxy.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @Test
    void lagStaysLowWhileIdleAndGrowsOnAHalfDeadConnectionUntilItIsReplaced() throws InterruptedException {
        sidecar.start().awaitFresh();
        Thread.sleep(2500);
        Await.until("a lag far below the idle time", () -> lag() < 1.5);

        proxy.swallow();
        mysql.executeIn(database, "INSERT INTO visits VALUES (2, '')");
        Await.until("the lag to grow", () -> lag() > 2);
        // The bounds leave room for a loaded machine. A close that waited for the source would take minutes.
        Await.until(
                "the silence to be noticed",
                Duration.ofSeconds(12),
                () -> !sidecar.replicator().status().connected());
        proxy.heal();
        Await.until(
                "a new connection",
                Duration.ofSeconds(15),
                () -> sidecar.replicator().status().connected());
        sidecar.assertEqual();
        assertThat(sidecar.replicator().status().reconnects()).isPositive();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void appliesALargeTransactionOnceWhereverItIsCut() {
        sidecar.bufferBytes(1 << 20).start().awaitFresh();
        Random random = new Random(7);
        for (int round = 0; round < 6; round++) {
            long reconnects = sidecar.replicator().status().reconnects();
            proxy.cutAfter(20_000 + random.nextInt(400_000));
            new Admin(mysql).fill(database, "visits", "n % 100, REPEAT('x', 50)", 4);
            Await.until("a reconnect", () -> sidecar.replicator().status().reconnects() > reconnects);
            sidecar.awaitFresh();
        }
        sidecar.assertEqual();
        assertThat(sidecar.copiedAgain()).isEmpty();
    }

    @Test
    void servesItsCopyWhenItStartsWithoutTheSource() {
        sidecar.start().awaitFresh().stop();
        proxy.refuse();
        mysql.executeIn(database, "INSERT INTO visits VALUES (2, '')");
        sidecar.start();
        assertThat(sidecar.query("SELECT n FROM " + database + ".visits")).hasSize(1);
        Await.until(
                "the problem to be told", () -> sidecar.replicator().status().problem() != null);
        proxy.heal();
        sidecar.assertEqual();
    }

    @Test
    void twoSidecarsLeaveEachOtherConnected() {
        try (Sidecar second = new Sidecar(mysql, database)) {
            sidecar.start().awaitFresh();
            second.start().awaitFresh();
            mysql.executeIn(database, "INSERT INTO visits VALUES (2, '')");
            for (Sidecar each : new Sidecar[] {sidecar, second}) {
                each.assertEqual();
                assertThat(each.replicator().status().reconnects()).isZero();
            }
        }
    }

    private double lag() {
        return sidecar.replicator().status().lagSeconds();
    }
}
