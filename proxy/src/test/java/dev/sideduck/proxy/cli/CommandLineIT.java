package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SideduckJar;
import dev.sideduck.testkit.SideduckProcess;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
    private static final MySqlServer MYSQL = MySqlServer.shared();
    private static String database;

    @BeforeAll
    static void createTable() {
        database = MYSQL.createDatabase("cli");
        MYSQL.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1), (2)");
    }

    private static void assertMistake(Programs.Outcome outcome, int status, String message) {
        assertThat(outcome.output()).contains(message).doesNotContain("Exception", "\tat ", "s3cret");
        assertThat(outcome.exitCode()).isEqualTo(status);
    }

    @Test
    void aMistakeGetsARemedyAndNoStackTrace() {
        String wrongPassword = MYSQL.sourceUrl(database).replace(MySqlServer.PASSWORD, "s3cret");

        assertMistake(SideduckJar.run("run"), 1, "No source is set");
        assertMistake(SideduckJar.run("check", "--sorce=" + wrongPassword), 2, "Did you mean --source?");
        assertMistake(SideduckJar.run("check", wrongPassword), 2, "a URL goes after --source");
        assertMistake(
                SideduckJar.run("run", "--source", wrongPassword, "--source", wrongPassword),
                2,
                "--source is given twice");
        try (SideduckProcess sideduck = new SideduckProcess(wrongPassword)) {
            assertMistake(sideduck.command("check"), 1, "CREATE USER");
            assertMistake(sideduck.command("run"), 1, "CREATE USER");
            assertMistake(sideduck.command("status"), 3, "No sidecar answers");
        }
    }

    @Test
    void replayReadsALogFarLargerThanItsHeap(@TempDir Path folder) throws IOException {
        Path log = folder.resolve("slow.log");
        try (Writer out = Files.newBufferedWriter(log)) {
            for (int i = 0; i < 40_000; i++) {
                out.write("# Query_time: 1.0\nSET timestamp=1;\n");
                out.write(i % 2 == 0 ? "SELECT id FROM t WHERE id > " + i : "DELETE FROM 表" + i + "x".repeat(2000));
                out.write(";\n");
            }
        }
        try (SideduckProcess sideduck = new SideduckProcess(MYSQL.sourceUrl(database))) {
            assertMistake(sideduck.command("replay", log.toString()), 3, "Cannot use the sidecar");

            Programs.Outcome outcome = sideduck.start().jvmOptions("-Xmx64m").command("replay", log.toString());

            assertThat(outcome.output()).contains("50.0% of MySQL's query time would move", "Statements: 40,000.");
            assertThat(outcome.exitCode()).isZero();
        }
    }

    @Test
    void syncLeavesAFileThatPlainDuckDbOpens() throws SQLException {
        String own = MYSQL.createDatabase("sync");
        MYSQL.executeIn(own, "CREATE TABLE t (id INT PRIMARY KEY)");
        try (SideduckProcess sideduck = new SideduckProcess(MYSQL.sourceUrl(own))) {
            for (int rows = 1; rows <= 2; rows++) {
                MYSQL.executeIn(own, "INSERT INTO t VALUES (" + rows + ")");

                Programs.Outcome outcome = sideduck.command("sync");

                assertThat(outcome.exitCode()).as(outcome.output()).isZero();
                try (Connection file = DriverManager.getConnection(
                        "jdbc:duckdb:" + sideduck.dataDirectory().resolve(DuckSql.DATABASE + ".duckdb"))) {
                    assertThat(RunSql.column(file, "FROM " + own + ".t")).hasSize(rows);
                }
            }
        }
    }

    @Test
    void runsStopsAndServesWithTheSourceDown() throws IOException {
        try (FaultProxy network = new FaultProxy(MYSQL.port());
                SideduckProcess sideduck = new SideduckProcess(MySqlServer.sourceUrl(network.port(), database))) {
            sideduck.flag("--log-format", "json").start();

            assertThat(sideduck.command("check").output()).contains("Ready to run");
            assertThat(sideduck.command("status").output()).containsPattern(database + "\\.t +binlog +live +2 ");
            assertMistake(sideduck.command("run"), 1, "Another Sideduck is using the data directory");
            try (Stream<Path> temporary = Files.list(sideduck.dataDirectory().getParent())) {
                assertThat(temporary.map(file -> file.getFileName().toString()))
                        .as("what a hard kill would leave")
                        .containsExactlyInAnyOrder("data", "sideduck.log");
            }

            Map<String, String> endless =
                    Map.of("sql", "SELECT max(hash(range)) FROM range(1000000000000)", "dialect", "duckdb");
            CompletableFuture<JsonNode> cutShort = CompletableFuture.supplyAsync(
                    () -> Http.json(sideduck.http().post("/v1/query", endless).body()));
            double idle = sideduck.metric("process_cpu_seconds_total");
            Await.until("the query to run", () -> sideduck.metric("process_cpu_seconds_total") > idle + 2);
            assertThat(sideduck.process().terminate()).isZero();
            assertThat(cutShort.join().path("code").asText()).isEqualTo("shutting_down");
            assertThat(sideduck.log().lines().map(Http::json))
                    .allSatisfy(event -> assertThat(event.has("exception")).isFalse());
            assertThat(sideduck.log()).contains("Stopped").doesNotContain(MySqlServer.PASSWORD);

            network.refuse();
            sideduck.start();

            assertThat(sideduck.query(Map.of("sql", "SELECT id FROM t")).path("rows"))
                    .hasSize(2);
            assertThat(sideduck.status().path("connected").asBoolean()).isFalse();
        }
    }
}
