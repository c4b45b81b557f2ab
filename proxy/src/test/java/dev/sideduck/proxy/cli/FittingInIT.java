package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SideduckProcess;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stop that takes over nine seconds ends with status 1, so status 0 shows that it came in time. */
class FittingInIT {
    private static final String GREEDY = "SELECT len(list(range ORDER BY range % 7)) FROM range(1000000000)";

    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("fit");

    @TempDir
    Path directory;

    @Test
    void hardKillsLeaveNothingInTheTemporaryFolder() {
        try (SideduckProcess sideduck =
                new SideduckProcess(server.sourceUrl(database)).jvmOptions("-Djava.io.tmpdir=" + directory)) {
            for (int kill = 0; kill < 2; kill++) {
                String before = Arrays.toString(directory.toFile().list());
                sideduck.launch();
                Await.until(
                        "DuckDB's library being unpacked",
                        () -> new Http(sideduck.metricsPort()).isOk("/healthz")
                                || Arrays.stream(directory.toFile().list())
                                        .anyMatch(name -> name.startsWith("libduckdb") && !before.contains(name)));
                sideduck.process().kill();
                assertThat(directory.toFile().list()).hasSizeLessThanOrEqualTo(3);
            }

            sideduck.start().process().kill();

            assertThat(directory).isEmptyDirectory();
        }
    }

    @Test
    void queriesSpillOrFailAloneAndALongOneHoldsUpNeitherReplicationNorAStop() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)");
        try (SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(database))
                .flag("--memory", "384MiB")
                .start()) {
            String spills = "SELECT count(*) FROM (SELECT DISTINCT range, range + 1 FROM range(6000000))";
            assertThat(duckDb(sideduck, spills).body()).contains("6000000");

            CompletableFuture<HttpResponse<String>> greedy =
                    CompletableFuture.supplyAsync(() -> duckDb(sideduck, GREEDY));
            int rows = 0;
            do {
                rows = insertAndRead(sideduck, rows);
            } while (!greedy.isDone());
            assertThat(greedy.join().body()).containsIgnoringCase("memory");

            CompletableFuture<HttpResponse<String>> endless = CompletableFuture.supplyAsync(
                    () -> duckDb(sideduck, "SELECT sum(a.range * b.range % 7) FROM range(9000000) a, range(900000) b"));
            for (int i = 0; i < 10; i++) {
                rows = insertAndRead(sideduck, rows);
            }
            assertThat(endless).isNotDone();
            assertThat(sideduck.metric("sideduck_source_reconnects_total"))
                    .as(sideduck::log)
                    .isZero();
            assertThat(sideduck.process().terminate()).as(sideduck::log).isZero();
        }
    }

    @Test
    void aQueryThatFillsTheMemoryAgainAndAgainFailsAlone() {
        server.executeIn(database, "CREATE TABLE t (id INT, filler TEXT)");
        try (SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(database))
                .flag("--memory", "384MiB")
                .start()) {
            CompletableFuture<Void> greedy = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 15; i++) {
                    assertThat(duckDb(sideduck, GREEDY).body()).containsIgnoringCase("memory");
                }
            });
            // The filler makes DuckDB fold its log meanwhile.
            for (int rows = 1; !greedy.isDone(); rows++) {
                server.executeIn(database, "INSERT INTO t VALUES (1, HEX(REPEAT(RANDOM_BYTES(1000), 5)))");
                assertThat(sideduck.query("SELECT SUM(id) FROM t")
                                .at("/rows/0/0")
                                .asInt())
                        .isEqualTo(rows);
            }

            greedy.join();
            assertThat(sideduck.metric("sideduck_source_reconnects_total"))
                    .as(sideduck::log)
                    .isZero();
            assertThat(sideduck.log()).doesNotContain("WARN");
        }
    }

    @Test
    @Tag("soak")
    void aTransactionTooLargeToRunAgainGetsPastQueriesThatFillTheMemory() {
        server.executeIn(
                database,
                "CREATE TABLE digits (n INT PRIMARY KEY)",
                "INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE t (id INT, filler VARCHAR(200))");
        try (SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(database))
                .flag("--memory", "384MiB")
                .start()) {
            CompletableFuture<Long> applied = CompletableFuture.supplyAsync(() -> {
                server.executeIn(
                        database,
                        "INSERT INTO t SELECT 1, HEX(RANDOM_BYTES(60))"
                                + " FROM digits a, digits b, digits c, digits d, digits e, digits f");
                return sideduck.query("SELECT SUM(id) FROM t").at("/rows/0/0").asLong();
            });
            while (!applied.isDone()) {
                assertThat(duckDb(sideduck, GREEDY).body()).containsIgnoringCase("memory");
            }

            assertThat(applied.join()).as(sideduck::log).isEqualTo(1_000_000);
            assertThat(sideduck.status().path("tables").findValues("copies")).allMatch(copies -> copies.asInt() == 1);
        }
    }

    private static HttpResponse<String> duckDb(SideduckProcess sideduck, String sql) {
        return sideduck.http().post("/v1/query", Map.of("sql", sql, "dialect", "duckdb"));
    }

    private int insertAndRead(SideduckProcess sideduck, int rows) {
        server.executeIn(database, "INSERT INTO t VALUES (" + rows + ")");
        assertThat(sideduck.query("SELECT COUNT(*) FROM t").at("/rows/0/0").asInt())
                .isEqualTo(rows + 1);
        return rows + 1;
    }

    @Test
    void stopsInTimeDuringACopyFromASourceThatFellSilent() throws Exception {
        server.executeIn(database, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)", "INSERT INTO t VALUES ()");
        for (int i = 0; i < 18; i++) {
            server.executeIn(database, "INSERT INTO t SELECT NULL FROM t");
        }
        try (FaultProxy proxy = new FaultProxy(server.port());
                SideduckProcess sideduck = new SideduckProcess(MySqlServer.sourceUrl(proxy.port(), database))) {
            sideduck.launch().awaitListening();
            Await.until("the copy", () -> !sideduck.status().path("tables").isEmpty());
            proxy.swallow();

            assertThat(sideduck.process().terminate()).as(sideduck::log).isZero();

            proxy.heal();
            assertThat(sideduck.start()
                            .query("SELECT COUNT(*) FROM t")
                            .at("/rows/0/0")
                            .asInt())
                    .isEqualTo(1 << 18);
        }
    }

    @Test
    void aRotatedPasswordFileCountsFromTheNextConnection() throws Exception {
        String account = "'" + database + "'@'%'";
        server.execute(
                "CREATE USER " + account + " IDENTIFIED BY 'old'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account);
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)");
        Path file = Files.writeString(directory.resolve("password"), "old\n");
        try (FaultProxy proxy = new FaultProxy(server.port());
                SideduckProcess sideduck = new SideduckProcess(
                                "mysql://" + database + "@127.0.0.1:" + proxy.port() + "/" + database)
                        .flag("--source-password-file", file.toString())
                        .start();
                Connection root = server.connect(database)) {
            RunSql.execute(root, "ALTER USER " + account + " IDENTIFIED BY 'new'");
            proxy.cut();
            RunSql.execute(root, "INSERT INTO t VALUES (42)");
            Await.until("the refusal", () -> sideduck.log().contains("Access denied"));

            Files.writeString(file, "new\n");

            Http client = new Http(sideduck.httpPort());
            Await.untilPasses(() -> assertThat(client.as(database, "new")
                            .post("/v1/query", Map.of("sql", "SELECT id FROM t"))
                            .body())
                    .contains("[[42]]"));
            assertThat(client.as(database, "old").get("/v1/status").statusCode())
                    .isEqualTo(401);
        }
    }
}
