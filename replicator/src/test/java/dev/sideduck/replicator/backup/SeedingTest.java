package dev.sideduck.replicator.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class SeedingTest {
    private static final MySqlServer SERVER = MySqlServer.shared();
    private static final Logger LOGGER = (Logger) LoggerFactory.getLogger(Seeding.class);
    private static final List<String> LOG = new CopyOnWriteArrayList<>();
    private static final String ITEMS = "CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(40), secret INT)";
    private static String database;
    private static Sidecar peer;
    private static byte[] backup;

    @BeforeAll
    static void makeBackup() {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                LOG.add(event.getFormattedMessage());
            }
        };
        appender.start();
        LOGGER.addAppender(appender);
        LOGGER.setLevel(Level.INFO);
        database = SERVER.createDatabase("seed");
        SERVER.executeIn(
                database,
                ITEMS,
                "INSERT INTO items VALUES (1, 'one', 1), (2, 'two', 2)",
                "CREATE TABLE `O'dd \"näme\".*` (`select` INT, `a.b``c` TEXT)",
                "INSERT INTO `O'dd \"näme\".*` VALUES (1, 'x'), (1, 'x')",
                "CREATE TABLE nothing (id INT PRIMARY KEY)");
        peer = new Sidecar(SERVER, database).start().awaitFresh();
        backup = Archives.of(peer, BackupFormat.SIDEDUCK);
    }

    @AfterAll
    static void stopPeer() {
        peer.close();
        LOGGER.detachAndStopAllAppenders();
        LOGGER.setLevel(null);
    }

    @BeforeEach
    void clearLog() {
        LOG.clear();
    }

    private static Sidecar seededBy(byte[] archive) {
        return new Sidecar(SERVER, database).seed(Archives.seed(archive));
    }

    private static void assertSeeded(Sidecar sidecar) {
        sidecar.assertEqual();
        assertThat(LOG).last().asString().startsWith("Seeded from");
        assertThat(sidecar.copiedAgain()).isEmpty();
        assertThat(Archives.residue(sidecar)).isEmpty();
    }

    private static void assertCopiesInstead(Sidecar prepared, String reason) {
        try (Sidecar sidecar = prepared.start()) {
            sidecar.assertEqual();
            assertThat(LOG).last().asString().startsWith("Copying from MySQL").contains(reason);
            assertThat(Archives.residue(sidecar)).isEmpty();
        }
    }

    @Test
    void goesOnFromTheBackupsPosition() {
        SERVER.executeIn(
                database,
                "UPDATE items SET name = 'later' WHERE id = 2",
                "INSERT INTO `O'dd \"näme\".*` VALUES (1, 'x')",
                "ALTER TABLE nothing ADD more INT");
        try (Sidecar sidecar = seededBy(backup).start()) {
            assertSeeded(sidecar);
        }
    }

    @Test
    void refusesWhatIsNotAWholeBackup() throws IOException {
        byte[] flipped = backup.clone();
        flipped[new String(backup, ISO_8859_1).indexOf("PAR1") + 9] ^= 1;

        assertCopiesInstead(seededBy(flipped), "damaged");
        assertCopiesInstead(seededBy(Arrays.copyOf(backup, backup.length * 3 / 4)), "cut short");
        assertCopiesInstead(seededBy("<html>".getBytes(UTF_8)), "not a backup");
        assertCopiesInstead(seededBy(Archives.of(peer, BackupFormat.PARQUET)), "--format parquet");
        assertCopiesInstead(
                seededBy(Archives.withManifest(backup, json -> json.replace("\"version\" : ", "\"version\" : 9"))),
                "newer Sideduck");
        assertCopiesInstead(
                seededBy(Archives.withManifest(backup, json -> json.replace("\"rows\" : 2", "\"rows\" : 3"))),
                "in place of 3");
        assertCopiesInstead(
                seededBy(Archives.withManifest(backup, json -> json.replace("\"file\" : \"", "\"file\" : \"../"))),
                "not a backup");
    }

    @Test
    void refusesAnotherSelection() {
        assertCopiesInstead(
                seededBy(backup).rules(new TableRule("*.*", TableRule.Mode.BINLOG, List.of("secret"))),
                "table selection");
    }

    @Test
    void refusesAnotherSourceAndAPurgedBinlog() throws Exception {
        try (MySqlServer other = MySqlServer.start()) {
            other.execute("CREATE DATABASE " + database);
            other.executeIn(database, ITEMS);
            byte[] ownBackup;
            assertCopiesInstead(new Sidecar(other, database).seed(Archives.seed(backup)), "not the server");

            try (Sidecar sidecar = new Sidecar(other, database).start().awaitFresh()) {
                ownBackup = Archives.of(sidecar, BackupFormat.SIDEDUCK);
            }
            other.executeIn(database, "INSERT INTO items VALUES (7, 'unseen', 0)", "FLUSH BINARY LOGS");
            try (Connection root = other.connect()) {
                Await.until("the purge", () -> {
                    List<String> files = RunSql.column(root, "SHOW BINARY LOGS");
                    RunSql.execute(root, "PURGE BINARY LOGS TO '" + files.get(files.size() - 1) + "'");
                    return files.size() == 1;
                });
            }
            assertCopiesInstead(new Sidecar(other, database).seed(Archives.seed(ownBackup)), "purged");
        }
    }

    @Test
    void whileTheSourceIsDownOnlyABackupOfTheSameAddressIsUsed() throws Exception {
        try (FaultProxy proxy = new FaultProxy(SERVER.port())) {
            byte[] sameAddress = Archives.withManifest(
                    backup, json -> json.replace(":" + SERVER.port() + "\"", ":" + proxy.port() + "\""));
            proxy.refuse();
            try (Sidecar stranger = seededBy(backup).through(proxy.port()).start()) {
                Await.untilPasses(() -> assertThat(LOG).last().asString().contains("another address"));
                assertThat(stranger.replicator().status().tables()).isEmpty();
            }
            try (Sidecar sidecar = seededBy(sameAddress).through(proxy.port()).start()) {
                Await.until("the seed", () -> sidecar.replicator().status().ready());
                assertThat(sidecar.query("SELECT count(*) FROM " + database + ".items"))
                        .containsExactly(List.of("2"));
                proxy.heal();
                assertSeeded(sidecar);
            }
        }
    }

    @Test
    void triesABrokenTransferAgain() {
        AtomicInteger calls = new AtomicInteger();
        Seed flaky = Archives.seed(
                () -> new ByteArrayInputStream(backup, 0, backup.length / (calls.incrementAndGet() == 1 ? 2 : 1)));
        try (Sidecar sidecar = new Sidecar(SERVER, database).seed(flaky).start()) {
            assertSeeded(sidecar);
            assertThat(calls).hasValue(2);
        }
    }

    @Test
    void leavesADirectoryThatHoldsACopyAloneButForItsLitter() throws IOException {
        try (Sidecar sidecar =
                new Sidecar(SERVER, database).start().awaitFresh().stop()) {
            Files.createFile(Files.createDirectories(sidecar.dataDirectory().resolve("sideduck_replica.duckdb.tmp/old"))
                    .resolve("data.parquet"));

            sidecar.seed(Archives.seed(backup)).start().assertEqual();

            assertThat(LOG).isEmpty();
            assertThat(Archives.residue(sidecar)).isEmpty();
        }
    }

    @Test
    void aStopDoesNotWaitForTheSeedAndTheNextStartSeedsAgain() {
        CompletableFuture<Boolean> asked = new CompletableFuture<>();
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        Seed slow = Archives.seed(() -> {
            asked.complete(true);
            return new ByteArrayInputStream(answer.join());
        });
        try (Sidecar sidecar = new Sidecar(SERVER, database).seed(slow).start()) {
            asked.join();
            assertThat(sidecar.replicator().status().ready()).isFalse();
            sidecar.stop();

            assertSeeded(sidecar.seed(Archives.seed(backup)).start());
            answer.complete(backup);
        }
    }

    @Test
    void bringsHistoryAndPolledTablesButNotThePeersPause() {
        String own = SERVER.createDatabase("seed");
        SERVER.executeIn(own, ITEMS, "CREATE TABLE polled (id INT PRIMARY KEY)", "INSERT INTO polled VALUES (1)");
        TableRule[] rules = {
            new TableRule(own + ".polled", TableRule.Mode.FULL, List.of()),
            new TableRule(own + ".*", TableRule.Mode.BINLOG, List.of(), null, null, null, true)
        };
        String history = "SELECT count(*) FROM " + own + ".items__history";
        try (Sidecar first = new Sidecar(SERVER, own).rules(rules).start().awaitFresh();
                Sidecar second = new Sidecar(SERVER, own).rules(rules)) {
            SERVER.executeIn(own, "INSERT INTO items VALUES (1, 'one', 1)", "DELETE FROM items");
            first.awaitFresh().replicator().pause();

            second.seed(Archives.seed(Archives.of(first, BackupFormat.SIDEDUCK)))
                    .start()
                    .awaitFresh();

            assertThat(second.replicator().status().state()).isEqualTo(ReplicaStatus.State.STREAMING);
            assertThat(second.query(history)).isEqualTo(first.query(history)).isNotEqualTo(List.of(List.of("0")));
            assertThat(second.stop().start().replicator().status().state()).isNotEqualTo(ReplicaStatus.State.PAUSED);
        }
    }
}
