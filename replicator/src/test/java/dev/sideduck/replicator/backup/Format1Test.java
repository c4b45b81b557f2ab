package dev.sideduck.replicator.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.ReplicaStatus.TableState;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TableRule.Mode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

/**
 * Opens a data directory and a backup that the first release wrote. The scripts beside them rebuild the source as it
 * was then, and the stored position is moved to that server, so replication goes on from the stored state.
 */
class Format1Test {
    private static final MySqlServer SERVER = MySqlServer.shared();
    private static final String DATABASE = "format1";
    private static final String HISTORY = "SELECT id, amount, note FROM format1.ledger__history";
    private static final TableRule[] RULES = {
        new TableRule("format1.polled", Mode.CURSOR, List.of(), "version", null, null, false),
        new TableRule("format1.replaced", Mode.FULL, List.of()),
        new TableRule("format1.ledger", Mode.BINLOG, List.of(), null, null, null, true),
        new TableRule("format1.customers", Mode.BINLOG, List.of("secret")),
        new TableRule("format1.*", Mode.BINLOG, List.of())
    };

    @Test
    void aDirectoryAndABackupOpenWholeAndGoOn() throws Exception {
        try (FaultProxy down = new FaultProxy(SERVER.port());
                Sidecar stored = new Sidecar(SERVER, DATABASE).rules(RULES).through(down.port());
                Sidecar seeded = new Sidecar(SERVER, DATABASE).rules(RULES).through(down.port())) {
            down.refuse();
            unpack("directory.zip", stored);
            seeded.seed(Archives.seed(Archives.withManifest(
                    resource("backup.zip"),
                    json -> json.replaceFirst("127.0.0.1:\\d+", MySqlServer.HOST + ":" + down.port()))));
            assertAnswersAlone(stored.start());
            assertAnswersAlone(seeded.start());
            assertThat(stored.replicator().driftPolicy()).isEqualTo(DriftPolicy.SKIP);
            assertThat(stored.table("arrived").state()).isEqualTo(TableState.COPYING);

            assumeTrue(SERVER.flavor() == Flavor.MYSQL_9, "the files hold MySQL 9's types");
            List<String> checkpoint = rebuildSource();
            SERVER.executeIn(
                    DATABASE,
                    "XA COMMIT 'format1'",
                    "DELETE FROM customers WHERE id = 2",
                    "UPDATE customers SET id = 9 WHERE id = 1",
                    "UPDATE numbers SET m = 5",
                    "UPDATE moments SET d = '2000-01-01'",
                    "UPDATE `Tëxts \"and\" bytes` SET plain = 'ÄB'",
                    "DELETE FROM keyless WHERE n = 1 LIMIT 1",
                    "INSERT INTO polled VALUES (3, 3)");
            for (Sidecar sidecar : List.of(stored, seeded)) {
                moveCheckpoint(sidecar.stop(), checkpoint);
                assertGoesOn(sidecar.through(SERVER.port()).start());
            }
        }
    }

    private static void assertAnswersAlone(Sidecar sidecar) {
        Await.untilPasses(
                () -> assertThat(sidecar.replicator().status().tables()).isNotEmpty());
        assertThat(sidecar.query("FROM format1.customers ORDER BY id").toString())
                .isEqualTo("[[1, Ada], [2, Žofie], [3, 李]]");
        assertThat(sidecar.query("FROM format1.ledger ORDER BY id").toString())
                .isEqualTo("[[1, 101, none], [3, 300, none]]");
        assertThat(sidecar.query(HISTORY).toString()).contains("[3, 300, ", "[1, 101, ", "[2, 200, none]");
        assertThat(sidecar.table("resynced").rows()).isEqualTo(4);
        assertThat(sidecar.table("polled").rows()).isEqualTo(2);
        assertThat(sidecar.replicator().drifts()).extracting(Drift::column).containsExactly("note");
        assertThat(sidecar.replicator().latest().catalog().views()).hasSize(1);
    }

    private static void assertGoesOn(Sidecar sidecar) {
        Await.untilPasses(() ->
                assertThat(sidecar.awaitFresh().table("resynced").copies()).isEqualTo(2));
        sidecar.assertEqual();
        assertThat(sidecar.table("arrived").rows()).isEqualTo(4);
        assertThat(sidecar.copiedAgain()).allMatch(name -> name.table().matches("resynced|replaced|polled"));
        assertThat(sidecar.query(HISTORY).toString()).contains("[2, 200, none]", "[4, 400, xa]");
    }

    /** Returns the source's identity and position once the scripts have run. */
    private static List<String> rebuildSource() throws IOException {
        play("", "1-before-start.sql");
        for (String script : List.of("2-while-streaming.sql", "3-during-resync.sql", "5-after-backup.sql")) {
            play(DATABASE, script);
        }
        try (Sidecar witness = new Sidecar(SERVER, DATABASE)
                .rules(new TableRule("format1.ledger", Mode.BINLOG, List.of()))
                .start()
                .awaitFresh()) {
            play(DATABASE, "4-prepared.sql");
            return witness.awaitFresh()
                    .query("SELECT source_identity, file, file_offset, file_created, gtids"
                            + " FROM _sideduck.checkpoints ORDER BY sequence DESC LIMIT 1")
                    .get(0);
        }
    }

    private static void moveCheckpoint(Sidecar sidecar, List<String> checkpoint) throws SQLException {
        try (Connection file = DriverManager.getConnection(
                        "jdbc:duckdb:" + sidecar.dataDirectory().resolve("sideduck_replica.duckdb"));
                PreparedStatement move = file.prepareStatement("UPDATE _sideduck.checkpoints"
                        + " SET source_identity = ?, file = ?, file_offset = ?, file_created = ?, gtids = ?")) {
            for (int i = 0; i < checkpoint.size(); i++) {
                move.setString(i + 1, checkpoint.get(i));
            }
            move.execute();
            RunSql.execute(file, "CHECKPOINT");
        }
    }

    private static void play(String database, String script) throws IOException {
        SERVER.executeIn(
                database,
                new String(resource(script), StandardCharsets.UTF_8).lines().toArray(String[]::new));
    }

    private static void unpack(String archive, Sidecar sidecar) throws IOException {
        Files.createDirectories(sidecar.dataDirectory());
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(resource(archive)))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Files.copy(zip, sidecar.dataDirectory().resolve(entry.getName()));
            }
        }
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = Format1Test.class.getResourceAsStream("/format1/" + name)) {
            return in.readAllBytes();
        }
    }
}
