package dev.sideduck.proxy.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.replay.ReplayReport.Line;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static final MySqlServer SERVER = MySqlServer.shared();
    private static String database;
    private static TestSidecar sidecar;

    @BeforeAll
    static void start() {
        database = SERVER.createDatabase("replay");
        SERVER.executeIn(
                database,
                "CREATE TABLE people (id INT PRIMARY KEY, city VARCHAR(40), KEY (city)) CHARSET utf8mb4",
                "INSERT INTO people VALUES (1, '東京'), (2, 'Москва'), (3, 'São Paulo'), (4, '東京')",
                "CREATE TABLE drifted (id INT PRIMARY KEY, note VARCHAR(9))",
                "INSERT INTO drifted VALUES (1, 'old')",
                "CREATE TABLE counter (id INT PRIMARY KEY, n INT)",
                "INSERT INTO counter VALUES (1, 0), (2, 0)",
                "CREATE FUNCTION bump() RETURNS INT DETERMINISTIC BEGIN UPDATE counter SET n = n + 1 WHERE id = 1; RETURN 1; END",
                "CREATE VIEW bumping AS SELECT bump() AS b");
        sidecar = new TestSidecar(SERVER.sourceUrl(database), Map.of());
        SERVER.executeIn(database, "SET sql_log_bin = 0", "UPDATE drifted SET note = 'new'");
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    private static SourceConfig account(int port, String user, String password) {
        return new SourceConfig(
                MySqlServer.HOST, port, user, () -> password, null, SourceConfig.TlsMode.PREFERRED, null);
    }

    /** As root, so that no missing grant is what stops a write. */
    private static Replay replay(Replay.Bounds bounds) {
        return new Replay(
                account(SERVER.port(), "root", ""),
                account(sidecar.port(Key.MYSQL_PORT), MySqlServer.USER, MySqlServer.PASSWORD),
                bounds,
                progress -> {});
    }

    private static Replay replay(int timeoutSeconds) {
        return replay(new Replay.Bounds(500, 3, Duration.ofSeconds(timeoutSeconds), 100));
    }

    private static ReplayReport replay(byte[] log) throws IOException, SQLException {
        try (Replay replay = replay(30)) {
            return replay.ofLog(new ByteArrayInputStream(log));
        }
    }

    private static byte[] file(String... statements) {
        return ("USE " + database + ";\n" + String.join(";\n", statements) + ";").getBytes(UTF_8);
    }

    static byte[] gzip(byte[] text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text);
        }
        return bytes.toByteArray();
    }

    private static Line line(ReplayReport report, String shape) {
        List<Line> lines = report.lines().stream()
                .filter(line -> line.shape().text().contains(shape) && database.equals(line.database()))
                .toList();
        assertThat(lines).as(report::text).hasSize(1);
        return lines.get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow_query_log", "general_log"})
    void replaysALogThatTheServerWrote(String log) throws Exception {
        SERVER.execute("SET GLOBAL " + log + "_file = 'replay_" + log + "'", "SET GLOBAL " + log + " = ON");
        try (Connection application = SERVER.connect(database, "useServerPrepStmts=true");
                PreparedStatement prepared =
                        application.prepareStatement("SELECT id FROM people WHERE city > ? ORDER BY id")) {
            RunSql.execute(
                    application,
                    "SET long_query_time = 0",
                    "SELECT COUNT(*) AS `人数` FROM people WHERE city = '東京'",
                    "select count(*) as `人数`\nfrom people\nwhere city = 'Москва;\n# Time: 1\n'",
                    "SELECT note FROM drifted",
                    "SELECT UUID_SHORT(), ST_X(POINT(id, 1)) FROM people WHERE id < 0",
                    "DELETE FROM people WHERE id = 9");
            prepared.setString(1, "São");
            prepared.executeQuery().close();
        } finally {
            SERVER.execute("SET GLOBAL " + log + " = OFF");
        }

        ReplayReport report = replay(gzip(SERVER.readDataFile("replay_" + log)));

        Line counted = line(report, "人数");
        assertThat(counted.verdict()).isEqualTo(Verdict.SAME);
        assertThat(counted.calls()).isEqualTo(2);
        assertThat(List.of(counted.mysqlSeconds(), counted.sideduckSeconds())).allMatch(seconds -> seconds > 0);
        assertThat(line(report, "city > ?").verdict()).isEqualTo(Verdict.SAME);
        assertThat(line(report, "drifted").verdict()).isEqualTo(Verdict.DIFFERENT);
        assertThat(line(report, "drifted").reason()).isEqualTo("other values in column 1 (note)");
        assertThat(line(report, "UUID_SHORT").verdict()).isEqualTo(Verdict.REFUSED);
        assertThat(line(report, "UUID_SHORT").reason()).contains("UUID_SHORT");
        assertThat(line(report, "DELETE").verdict()).isEqualTo(Verdict.SKIPPED);
        JsonNode json = new ObjectMapper().readTree(report.json());
        assertThat(json.path("unreadable_lines").asInt(-1)).isZero();
        assertThat(json.path("times").asText()).isEqualTo(log.equals("general_log") ? "measured" : "logged");
        assertThat(json.path("moving_share").asDouble()).isStrictlyBetween(0.0, 1.0);
    }

    @Test
    void takesTheSamplesOfPerformanceSchema() throws SQLException {
        try (Replay replay = replay(30)) {
            if (SERVER.flavor().isMariaDb() || SERVER.flavor() == Flavor.MYSQL_5_7) {
                assertThatThrownBy(replay::ofDigests).hasMessageContaining("Replay a slow log");
                return;
            }
            SERVER.execute("TRUNCATE performance_schema.events_statements_summary_by_digest");
            SERVER.executeIn(
                    database,
                    "SELECT MAX(id) FROM people WHERE city <> '東京'",
                    "SELECT MIN(id) FROM people" + " /* long */".repeat(200) + " FOR UPDATE");

            ReplayReport report = replay.ofDigests();

            assertThat(line(report, "MAX(id)").verdict()).isEqualTo(Verdict.SAME);
            assertThat(line(report, "MIN(id)").verdict()).isEqualTo(Verdict.SKIPPED);
        }
    }

    @Test
    void neverWritesOrLocks() throws Exception {
        try (Connection holder = SERVER.connect(database)) {
            // A statement that asked for this row's lock would fail or time out, and be reported as unchecked.
            RunSql.execute(holder, "BEGIN", "SELECT n FROM counter WHERE id = 1 FOR UPDATE");

            ReplayReport report = replay(file(
                    "UPDATE counter SET n = 5",
                    "WITH a AS (SELECT 1) DELETE FROM counter",
                    "SELECT n FROM counter FOR UPDATE",
                    "SELECT n FROM counter /*!50000 LOCK IN SHARE MODE */",
                    "SELECT GET_LOCK('a', 0)",
                    "SELECT 1 INTO OUTFILE 'replayed'",
                    "CALL anything()",
                    "SELECT bump()",
                    "SELECT b FROM bumping"));

            assertThat(report.lines()).allMatch(line -> Double.isNaN(line.mysqlSeconds()));
            assertThat(report.with(Verdict.SKIPPED)).hasSize(8);
            assertThat(report.with(Verdict.REFUSED)).hasSize(2);
            assertThat(RunSql.value(holder, "SELECT n FROM counter WHERE id = 1"))
                    .isEqualTo("0");
        }
    }

    @Test
    void whatTheQueryLeavesOpenIsNoDifference() throws Exception {
        ReplayReport report = replay(file(
                "SELECT city, id FROM people",
                "SELECT city FROM people LIMIT 1",
                "SELECT id, city FROM people ORDER BY city DESC LIMIT 1",
                "SELECT COUNT(*), NOW() FROM people"));

        assertThat(report.with(Verdict.SAME)).as(report::text).hasSize(4);
    }

    @Test
    void aDifferenceThatAnInnerOrderMayExplainSaysSo() throws Exception {
        assertThat(line(replay(file("SELECT GROUP_CONCAT(note) FROM drifted")), "drifted")
                        .reason())
                .endsWith("its GROUP_CONCAT leaves an order open");
    }

    @Test
    void mySqlRestsBetweenStatements() throws Exception {
        byte[] log = file("SELECT SUM(LENGTH(SHA2(REPEAT(city, 200000), 256))) FROM people");
        try (Replay replay = replay(new Replay.Bounds(1, 1, Duration.ofSeconds(30), 4))) {
            long start = System.nanoTime();
            Line line = line(replay.ofLog(new ByteArrayInputStream(log)), "SHA2");

            assertThat((System.nanoTime() - start) / 1e9).isGreaterThan(25 * line.mysqlSeconds());
        }
    }

    @Test
    void rowsThatChangeMeanwhileAreNoDifference() throws Exception {
        AtomicBoolean done = new AtomicBoolean();
        try (Connection writer = SERVER.connect(database)) {
            CompletableFuture<Void> writes = CompletableFuture.runAsync(() -> {
                while (!done.get()) {
                    RunSql.execute(writer, "UPDATE counter SET n = n + 1 WHERE id = 2");
                }
            });
            try {
                ReplayReport report =
                        replay(file("SELECT SUM(n) FROM counter", "SELECT n FROM counter ORDER BY id LIMIT 2"));

                assertThat(report.with(Verdict.SAME).size()
                                + report.with(Verdict.UNCHECKED).size())
                        .as(report::text)
                        .isEqualTo(2);
            } finally {
                done.set(true);
                writes.join();
            }
        }
    }

    @Test
    void aLongQueryIsStoppedOnMySql() throws Exception {
        StringBuilder endless = new StringBuilder("SELECT /*+ MAX_EXECUTION_TIME(600000) */ SUM(a.id) FROM people a");
        for (int i = 0; i < 20; i++) {
            endless.append(", people p").append(i);
        }
        try (Replay replay = replay(1);
                Connection mysql = SERVER.connect()) {
            ReplayReport report = replay.ofLog(new ByteArrayInputStream(file(endless.toString())));

            assertThat(line(report, "SUM").verdict()).isEqualTo(Verdict.UNCHECKED);
            assertThat(RunSql.column(
                            mysql, "SELECT ID FROM information_schema.PROCESSLIST WHERE INFO LIKE '%people p19'"))
                    .isEmpty();
        }
    }

    @Test
    void thePageKeepsStatementsAsText() throws Exception {
        String html = replay(file("SELECT id AS `<script>` FROM people", "SELECT note, '</pre><img>' FROM drifted"))
                .html();

        assertThat(html)
                .contains("&lt;script&gt;", "&lt;/pre&gt;&lt;img&gt;", "class=\"bar sideduck\"")
                .doesNotContain("<script", "<img");
    }
}
