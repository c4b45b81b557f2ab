package dev.sideduck.replicator.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.random.Background;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupsTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("backup");

    @TempDir
    Path directory;

    private Sidecar sidecarWith(String... statements) {
        server.executeIn(database, statements);
        return new Sidecar(server, database).start().awaitFresh();
    }

    private static String parquet(Path folder, Manifest.Table table) {
        return DuckSql.string(folder.resolve(table.file()).toString());
    }

    @Test
    void everyBackupUnderWritesIsOfOneCommitAndCarriesItsPosition() throws Exception {
        ExecutorService callers = Executors.newFixedThreadPool(4);
        try (Sidecar sidecar = sidecarWith("CREATE TABLE a (n INT)", "CREATE TABLE b (n INT)");
                Connection writer = server.connect(database)) {
            List<Future<byte[]>> backups = new ArrayList<>();
            try (Background writes = new Background(() -> RunSql.execute(
                    writer, "BEGIN", "INSERT INTO a VALUES (1)", "INSERT INTO b VALUES (1)", "COMMIT"))) {
                Await.until("some writes", () -> writes.steps() > 10);
                for (int i = 0; i < 12; i++) {
                    BackupFormat format = i % 2 == 0 ? BackupFormat.SIDEDUCK : BackupFormat.PARQUET;
                    backups.add(callers.submit(() -> Archives.of(sidecar, format)));
                }
                for (int i = 0; i < backups.size(); i++) {
                    assertThat(Archives.unpack(backups.get(i).get(), directory.resolve("b" + i)).tables().stream()
                                    .filter(table -> table.database().equals(database))
                                    .map(Manifest.Table::rows)
                                    .distinct())
                            .hasSize(1);
                }
            }
            // Keyless tables show a position that is off by one transaction as a row too many or too few.
            for (int i = 2; i < backups.size(); i += 4) {
                Archives.assertSeeds(backups.get(i).get(), server, database);
            }
            assertThat(sidecar.replicator().status().reconnects()).isZero();
            Await.untilPasses(() -> assertThat(Archives.residue(sidecar)).isEmpty());
        } finally {
            callers.shutdownNow();
        }
    }

    @Test
    void parquetHoldsMySqlsValuesInCommonTypes() throws Exception {
        String columns = "big, small, wide, whole, span, brief, `day`, zeros, moment, doc";
        try (Sidecar sidecar = sidecarWith("SET sql_mode = '', time_zone = '+00:00'", """
                        CREATE TABLE `_a/b` (id INT PRIMARY KEY, big BIGINT UNSIGNED, small TINYINT UNSIGNED, wide DECIMAL(65,30),
                          whole DECIMAL(50,0), span TIME(6), brief TIME, `day` DATE, zeros DATETIME(2), moment TIMESTAMP NULL,
                          doc JSON, place POINT)""", """
                        INSERT INTO `_a/b` VALUES
                          (1, 18446744073709551615, 255, -1e-30, -1e40, '-838:59:58.000001', '24:00:00', '1000-01-01', 0, 0, '[1]', POINT(1, 2)),
                          (2, 0, 0, 12345678901234567890.5, 0, '-00:00:00.5', 0, '2024-02-29', '0001-02-03 04:05:06.78', '2020-01-01 10:00:00', '{}', NULL),
                          (3, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
                Connection mysql = server.connect(database);
                Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            Manifest manifest = Archives.unpack(Archives.of(sidecar, BackupFormat.PARQUET), directory);
            Manifest.Table table = manifest.tables().get(0);
            RunSql.execute(mysql, "SET time_zone = '+00:00'");

            assertThat(manifest.tables()).hasSize(1);
            assertThat(manifest.position()).isNotEmpty();
            assertThat(table.file()).isEqualTo(database + "/x_a-b/data.parquet");
            assertThat(table.atPosition()).isTrue();
            assertThat(table.columns())
                    .extracting(Manifest.Column::type)
                    .startsWith(
                            "INTEGER", "DECIMAL(20,0)", "SMALLINT", "VARCHAR", "VARCHAR", "VARCHAR", "VARCHAR", "DATE")
                    .endsWith("STRUCT(wkb BLOB, srid BIGINT)");
            assertThat(RunSql.rows(
                            duckDb,
                            "SELECT COLUMNS(* EXCLUDE (id, place))::VARCHAR, hex(place.wkb) FROM "
                                    + parquet(directory, table) + " ORDER BY id"))
                    .isEqualTo(RunSql.rows(
                            mysql,
                            "SELECT " + columns.replaceAll("[^, ]+", "CONCAT($0)")
                                    + ", HEX(ST_AsWKB(place)) FROM `_a/b` ORDER BY id"));
        }
    }

    @Test
    void aStalledCallerKeepsNobodyWaitingAndOneThatLeavesLeavesNothing() throws Exception {
        CompletableFuture<Boolean> stalled = new CompletableFuture<>();
        CompletableFuture<Boolean> leave = new CompletableFuture<>();
        try (Sidecar sidecar = sidecarWith("CREATE TABLE a (n INT)")) {
            OutputStream client = new ByteArrayOutputStream() {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) {
                    if (new String(bytes, offset, length, ISO_8859_1).contains("PAR1")) {
                        stalled.complete(true);
                        leave.join();
                        throw new IllegalStateException("gone");
                    }
                }
            };
            CompletableFuture<Void> first = CompletableFuture.runAsync(() -> assertThatThrownBy(
                            () -> sidecar.replicator().backups().write(BackupFormat.PARQUET, client))
                    .hasMessage("gone"));
            stalled.join();
            server.executeIn(database, "INSERT INTO a VALUES (1)");

            Manifest second = Archives.unpack(Archives.of(sidecar.awaitFresh(), BackupFormat.PARQUET), directory);

            assertThat(second.tables()).extracting(Manifest.Table::rows).containsExactly(1L);
            leave.complete(true);
            first.join();
            Await.untilPasses(() -> assertThat(Archives.residue(sidecar)).isEmpty());
        }
    }

    @Test
    void noPartOfABackupIsSavedAsAWholeOne() throws IOException {
        byte[] whole;
        try (Sidecar sidecar = sidecarWith("CREATE TABLE a (n INT)", "CREATE TABLE b (n INT)")) {
            whole = Archives.of(sidecar, BackupFormat.PARQUET);
        }
        Path file = directory.resolve("backup.zip");
        for (int length = 0; length < whole.length; length++) {
            ByteArrayInputStream part = new ByteArrayInputStream(whole, 0, length);
            try (BackupTarget target = new BackupTarget(file, BackupFormat.SIDEDUCK)) {
                assertThatThrownBy(() -> target.save(part)).isInstanceOf(SetupException.class);
            }
            assertThat(directory).isEmptyDirectory();
        }
        try (BackupTarget target = new BackupTarget(file, BackupFormat.SIDEDUCK)) {
            target.save(new ByteArrayInputStream(whole));
        }
        assertThat(Files.readAllBytes(file)).isEqualTo(whole);
        assertThatThrownBy(() -> new BackupTarget(file, BackupFormat.SIDEDUCK)).hasMessageContaining("exists already");
    }

    @Test
    void aLostConnectionIsNamedWithItsRemedy() throws IOException {
        byte[] whole;
        try (Sidecar sidecar = sidecarWith("CREATE TABLE a (n INT)")) {
            whole = Archives.of(sidecar, BackupFormat.PARQUET);
        }
        for (BackupFormat format : BackupFormat.values()) {
            for (int length : new int[] {0, 50, whole.length / 2}) {
                InputStream closed = InputStream.nullInputStream();
                closed.close();
                InputStream broken = new SequenceInputStream(new ByteArrayInputStream(whole, 0, length), closed);
                try (BackupTarget target = new BackupTarget(directory.resolve("backup"), format)) {
                    assertThatThrownBy(() -> target.save(broken))
                            .hasMessageContainingAll("the download broke off", "try again");
                }
                assertThat(directory).isEmptyDirectory();
            }
        }
    }

    @Test
    void signsOfLifeReachTheClientAndALateFailureGivesItsReason() throws IOException {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        try (ArchiveWriter archive = new ArchiveWriter(sent)) {
            for (int pulse = 0; pulse < 3; pulse++) {
                int before = sent.size();
                archive.showLife();
                assertThat(sent.size()).isGreaterThan(before);
            }
            archive.writeFailure("the disk is full");
        }
        assertThatThrownBy(() -> Archives.unpack(sent.toByteArray(), directory)).hasMessage("the disk is full");
    }
}
