package dev.sideduck.proxy.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.LogSettings;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code GET /v1/queries}, and the log lines that go with it. */
class QueriesListTest {
    private static final MySqlServer SERVER = MySqlServer.shared();
    private static final String ENDLESS =
            "SELECT SUM(a.id * b.id % 7) FROM t a, t b, t c, t d, t e WHERE a.id + b.id + c.id + d.id <> e.id";
    private static final ByteArrayOutputStream LOG = new ByteArrayOutputStream();
    private static String database;
    private static TestSidecar sidecar;

    @BeforeAll
    static void start() {
        database = SERVER.createDatabase("listed");
        SERVER.executeIn(
                database,
                "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20)) CHARSET utf8mb4",
                "CREATE TABLE w (id INT)",
                "INSERT INTO t SELECT ID, 'x' FROM information_schema.COLLATIONS WHERE ID IS NOT NULL",
                "CREATE USER " + database + " IDENTIFIED BY 'w'",
                "GRANT ALL ON " + database + ".* TO " + database);
        sidecar = new TestSidecar(
                SERVER.sourceUrl(database),
                Map.of(
                        Key.USERS,
                        "[{name: ann, password: p}, {name: bob, password: p}, {name: ops, password: p, admin: true}]",
                        Key.PROXY_URL,
                        "mysql://%s:w@%s:%d".formatted(database, MySqlServer.HOST, SERVER.port()),
                        Key.SLOW_QUERY,
                        "200ms"));
        Logging.start(
                new LogSettings(LogSettings.Format.TEXT, LogSettings.Level.DEBUG), new PrintStream(LOG, true, UTF_8));
    }

    @AfterAll
    static void stop() {
        sidecar.close();
        Logging.start(new LogSettings(LogSettings.Format.TEXT, LogSettings.Level.INFO), System.err);
    }

    private static Http http(String user) {
        return sidecar.http().as(user, "p");
    }

    private static Connection connect() throws SQLException {
        return DriverManager.getConnection(
                RunSql.jdbcUrl(sidecar.port(Key.MYSQL_PORT), database, "useServerPrepStmts=true"), "ann", "p");
    }

    private static JsonNode list(String user) {
        return Http.okJson(http(user).get("/v1/queries"));
    }

    private static JsonNode shape(String text) {
        List<JsonNode> found = list("ann")
                .path("shapes")
                .valueStream()
                .filter(shape -> shape.path("shape").asText().equals(text))
                .toList();
        assertThat(found).as(() -> list("ann").toString()).hasSize(1);
        return found.get(0);
    }

    private static String fields(JsonNode object, String... names) {
        return String.join(
                " ",
                List.of(names).stream().map(name -> object.path(name).asText()).toList());
    }

    private static OpenApi openApi() {
        return new OpenApi(http("ann").get("/v1/openapi.yaml").body());
    }

    @Test
    void callsOfOneShapeAddUpOverBothPorts() throws SQLException {
        try (Connection connection = connect();
                PreparedStatement prepared = connection.prepareStatement("SELECT id FROM t WHERE name <> ? LIMIT 3")) {
            for (int i = 0; i < 3; i++) {
                RunSql.rows(connection, "SELECT id FROM t WHERE name <> 'a' LIMIT 3");
            }
            prepared.setString(1, "b");
            prepared.executeQuery().close();
        }
        http("ann").post("/v1/query", Map.of("sql", "select `id` from t where name <> '東京' limit 2"));

        JsonNode shape = shape("SELECT id FROM t WHERE name <> ? LIMIT ?");

        assertThat(fields(shape, "calls", "rows", "cache_hits", "errors", "route", "reason"))
                .isEqualTo("5 14 2 0 duckdb null");
        assertThat(shape.path("p99_seconds").asDouble())
                .isPositive()
                .isLessThan(shape.path("total_seconds").asDouble());
        openApi().assertDescribes("Queries", list("ann"));
        openApi().assertDescribes("Shape", shape);
        assertThat(list("bob").path("shapes")).isEmpty();
        assertThat(list("ops").findValuesAsText("shape_id"))
                .contains(shape.path("shape_id").asText());
        assertThat(Http.okJson(http("ann").get("/v1/queries?limit=1")).path("shapes"))
                .hasSize(1);
        assertThat(http("ann").get("/v1/queries?limit=many").statusCode()).isEqualTo(400);
    }

    @Test
    void aRefusalIsLoggedOnceAndNoValueShows() throws SQLException {
        try (Connection connection = connect()) {
            for (int i = 0; i < 2; i++) {
                RunSql.rows(connection, "SELECT UUID_SHORT(), 's3cret' FROM t LIMIT 4");
                http("ann")
                        .post(
                                "/v1/query",
                                Map.of("sql", "SELECT CONVERT_TZ(NOW(), 'it''s s3cret', UUID_SHORT()) /* s3cret */"));
                http("ann")
                        .post(
                                "/v1/query",
                                Map.of("sql", "SELECT name::INT, '\\', $$s3cret$$ FROM t", "dialect", "duckdb"));
            }
            RunSql.rows(connection, "SELECT name FROM t WHERE id = 8");
            RunSql.execute(connection, "INSERT INTO w VALUES (LENGTH('s3cret')), (2)");
            assertThatThrownBy(() -> connection
                            .prepareStatement("SELECT /*+ ROUTE_DUCKDB */ UUID_SHORT() + ?")
                            .execute())
                    .isNotNull();
        }

        JsonNode forwarded = shape("SELECT UUID_SHORT(), ? FROM t LIMIT ?");
        assertThat(fields(forwarded, "calls", "forwarded", "rows", "route", "reason"))
                .isEqualTo("2 2 8 mysql unsupported");
        assertThat(forwarded.path("detail").asText()).contains("UUID_SHORT");
        assertThat(fields(shape("SELECT CONVERT_TZ(NOW(), ?, UUID_SHORT())"), "errors", "route", "reason"))
                .isEqualTo("2 refused not_supported");
        assertThat(fields(shape("SELECT name::INT, ?, ? FROM t"), "dialect", "errors", "reason"))
                .isEqualTo("duckdb 2 query_failed");
        assertThat(fields(shape("INSERT INTO w VALUES (LENGTH(?)), (...)"), "rows", "route", "reason"))
                .isEqualTo("2 mysql write");
        assertThat(fields(shape("SELECT name FROM t WHERE id = ?"), "rows", "route", "reason"))
                .isEqualTo("1 mysql lookup");
        assertThat(shape("SELECT UUID_SHORT() + ?").path("route").asText()).isEqualTo("refused");
        assertThat(LOG.toString(UTF_8))
                .containsOnlyOnce(
                        "Forwarded shape " + forwarded.path("shape_id").asText());
        assertThat(LOG.toString(UTF_8) + list("ops") + sidecar.metrics()).doesNotContain("s3cret");
    }

    @Test
    void aBugIsLoggedWithoutTheValueThatItMet() {
        Failures.of(new IllegalStateException("s3cret", new NumberFormatException("s3cret")));

        assertThat(LOG.toString(UTF_8))
                .contains("NumberFormatException", "at dev.sideduck.")
                .doesNotContain("s3cret");
    }

    private static JsonNode awaitSlowQuery() {
        Await.until("a slow query", () -> list("ann").at("/running/0/seconds").asDouble() > 0.2);
        return list("ann").at("/running/0");
    }

    private static int cancel(String user, JsonNode running) {
        return http(user)
                .post("/v1/queries/cancel", Map.of("id", running.path("id").asLong()))
                .statusCode();
    }

    @Test
    void aRunningRequestIsCancelledByItsUserAlone() {
        CompletableFuture<HttpResponse<String>> answer = CompletableFuture.supplyAsync(
                () -> http("ann").post("/v1/query", Map.of("sql", ENDLESS, "dialect", "duckdb")));
        JsonNode running = awaitSlowQuery();

        assertThat(fields(running, "user", "port", "dialect", "route")).isEqualTo("ann http duckdb duckdb");
        openApi().assertDescribes("RunningQuery", running);
        assertThat(list("bob").path("running")).isEmpty();
        assertThat(cancel("bob", running)).isEqualTo(404);
        assertThat(cancel("ann", running)).isEqualTo(200);
        assertThat(answer.join().body()).contains("interrupted");
        assertThat(cancel("ann", running)).isEqualTo(404);
        assertThat(LOG.toString(UTF_8))
                .containsPattern(
                        "Slow query: [\\d.]+ s, .*" + running.path("shape_id").asText());
    }

    @Test
    void aCancelReachesDuckDbOrMySqlAndSparesTheConnection() throws SQLException {
        try (Connection connection = connect()) {
            for (String route : List.of("duckdb", "mysql")) {
                CompletableFuture<?> answer = CompletableFuture.runAsync(
                        () -> RunSql.rows(connection, "/*+ ROUTE_" + route + " */ " + ENDLESS));
                JsonNode running = awaitSlowQuery();

                assertThat(fields(running, "port", "route")).isEqualTo("mysql " + route);
                assertThat(cancel("ops", running)).isEqualTo(200);
                assertThatThrownBy(answer::join).hasStackTraceContaining("interrupted");
                assertThat(RunSql.value(connection, "SELECT MIN(name) FROM t")).isEqualTo("x");
            }
        }
    }
}
