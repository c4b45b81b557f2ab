package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.replicator.check.Finding;
import dev.sideduck.replicator.lake.LakeCheck;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SideduckProcess;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.Transfers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The lake and object storage through the jar. */
class LakeIT {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("lake_jar");

    @Test
    @Tag("soak")
    void killsLoseAndDoubleNothing() throws Exception {
        LakeTest.fill(server, database);
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER).with(Key.LAKE_EVERY, "1ms");
                SideduckProcess sideduck = lake.process(server.sourceUrl(database))) {
            killRepeatedly(sideduck, lake, server, database, Integer.getInteger("kills", 10));
            lake.assertEqual(sideduck.http(), server, database);
            assertThat(sideduck.log()).doesNotContain("WARN", "another sidecar");
            assertThat(sideduck.command("verify", "--against-lake").output()).contains("The lake equals the copy");
            assertThat(sideduck.command("status").output()).contains("Lake lag");
        }
    }

    /** Rounds follow each other at once, so each kill meets one at some step. */
    static void killRepeatedly(SideduckProcess sideduck, TestLake lake, MySqlServer server, String database, int kills)
            throws Exception {
        Random random = new Random(1);
        try (Transfers transfers = new Transfers(server, database, 1);
                Connection mysql = server.connect(database);
                Background writes = new Background(() -> {
                    transfers.step();
                    RunSql.execute(
                            mysql,
                            "UPDATE t SET n = n + 1 WHERE id = 1 + FLOOR(RAND() * 10000) LIMIT 1",
                            "DO SLEEP(0.02)");
                })) {
            for (int kill = 0; kill < kills; kill++) {
                String tag = TestLake.awaitPublished(sideduck.start().http())
                        .path("tag")
                        .asText();
                Thread.sleep(random.nextInt(1000));
                sideduck.process().kill();
                LakeTest.assertTotal(lake, database, tag);
            }
            assertThat(writes.steps()).isPositive();
        }
        sideduck.start();
    }

    @Test
    @Tag("soak")
    void syncPublishesBeforeItEnds() throws IOException {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)");
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER).with(Key.LAKE_EVERY, "1h");
                SideduckProcess sideduck = lake.process(server.sourceUrl(database))) {
            for (int rows = 1; rows <= 2; rows++) {
                server.executeIn(database, "INSERT INTO t VALUES (" + rows + ")");
                assertThat(sideduck.command("sync").exitCode()).isZero();
                assertThat(lake.rows(TableIdentifier.of(database, "t"))).hasSize(rows);
            }
        }
    }

    @Test
    @Tag("soak")
    void longRowsAndManyTablesStayInsideTheBudget() throws IOException {
        LakeTest.fill(server, database);
        server.executeIn(
                database,
                "CREATE TABLE blobs (id INT PRIMARY KEY, n INT, body LONGTEXT)",
                "INSERT INTO blobs SELECT id, n, REPEAT(SHA2(id, 256), 16384) FROM t WHERE id <= 500");
        IntStream.range(0, 100)
                .forEach(table -> server.executeIn(
                        database, "CREATE TABLE s" + table + " (PRIMARY KEY (id)) SELECT * FROM t LIMIT 200"));
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER)
                        .with(Key.LAKE_EVERY, "5s")
                        .with(Key.MEMORY, "1GiB")
                        .with(Key.TABLES, "[{name: %1$s.blobs, order_by: [n]}, '%1$s.*']".formatted(database));
                SideduckProcess sideduck = lake.process(server.sourceUrl(database))) {
            TestLake.awaitPublished(sideduck.start().http());
            server.executeIn(database, "UPDATE blobs SET n = n + 1 WHERE id % 10 = 0");
            IntStream.range(0, 100)
                    .forEach(table -> server.executeIn(database, "UPDATE s" + table + " SET n = -1 WHERE id = 7"));
            LakeTest.publishAndVerify(sideduck.http());
            assertThat(sideduck.log()).doesNotContain("WARN");
            String peak = Files.readString(Path.of("/proc/" + sideduck.process().pid() + "/status"))
                    .replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1");
            assertThat(Long.parseLong(peak)).as("KiB at the peak").isLessThan(1 << 20);
        }
    }

    @Test
    void aBackupInObjectStorageSeedsAnotherSidecar(@TempDir Path directory) throws IOException {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
        String address = S3Server.BUCKET + "/" + database + ".zip";
        Path classes = directory.resolve("classes");
        try (SideduckProcess first = new SideduckProcess(server.sourceUrl(database));
                SideduckProcess second = new SideduckProcess(server.sourceUrl(database)).flag("--seed-from", address)) {
            S3Server.environment().forEach(first::env);
            S3Server.environment().forEach(second::env);
            first.jvmOptions("-Xlog:class+load:file=" + classes + "-%p").start();
            assertThat(first.command("backup", address).output()).startsWith("Wrote " + address);
            assertThat(first.command("backup", address).output()).contains("exists already");
            assertThat(Files.readString(Path.of(classes + "-" + first.process().pid())))
                    .as("the classes of a sidecar without a lake")
                    .contains("LakeRecorder")
                    .doesNotContain("org.apache.iceberg", "software.amazon");

            assertThat(second.start().log()).contains("Seeded from " + address);
            assertThat(second.query("SELECT COUNT(*) FROM t").at("/rows/0/0").asInt())
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource(TestLake.Kind.class)
    void checkTestsTheAccess(TestLake.Kind kind) throws IOException {
        try (TestLake lake = new TestLake(kind)) {
            assertThat(check(lake).detail()).contains("can be written");
            String properties = lake.settings().getOrDefault(Key.LAKE_PROPERTIES, "");
            Finding refused = check(
                    kind == TestLake.Kind.FOLDER
                            ? lake.with(
                                    Key.LAKE,
                                    Files.createFile(lake.folder().resolve("file"))
                                            .toString())
                            : lake.with(Key.LAKE_PROPERTIES, properties.replace(S3Server.SECRET, "wrong-secret")));
            assertThat(refused.status()).isEqualTo(Finding.Status.FAILURE);
            assertThat(refused.toString()).doesNotContain("wrong-secret");
        }
    }

    private Finding check(TestLake lake) {
        Map<Key, String> flags =
                lake.with(Key.SOURCE, server.sourceUrl(database)).settings();
        return LakeCheck.run(
                Config.of(new Layers(flags, Map.of(), null)).replicator().lake());
    }
}
