package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ControlsTest {
    private static final String USERS = "[{name: clerk, password: c}, {name: ops, password: o, admin: true}]";
    private static String database;
    private static TestSidecar sidecar;
    private static Http http;

    @BeforeAll
    static void start() {
        database = MySqlServer.shared().createDatabase("controls");
        write(
                "CREATE TABLE a (id INT PRIMARY KEY)",
                "CREATE TABLE b (id INT PRIMARY KEY)",
                "CREATE TABLE c (id INT PRIMARY KEY)");
        sidecar = new TestSidecar(MySqlServer.shared().sourceUrl(database), Map.of(Key.USERS, USERS));
        http = sidecar.http().as("ops", "o");
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    private static void write(String... statements) {
        MySqlServer.shared().executeIn(database, statements);
    }

    private static Exit command(String... arguments) {
        return Main.execute(
                arguments,
                Map.of(
                        Key.USERS.variable(),
                        USERS,
                        Key.HTTP_PORT.variable(),
                        Integer.toString(sidecar.port(Key.HTTP_PORT))));
    }

    private static JsonNode status() {
        return Http.okJson(http.get("/v1/status"));
    }

    private static HttpResponse<String> query(String sql, String timeout) {
        return http.post("/v1/query", Map.of("sql", sql, "fresh", true, "timeout", timeout));
    }

    private static HttpResponse<String> patchSettings(String body) {
        return Http.send(
                http.request("/v1/settings")
                        .method("PATCH", BodyPublishers.ofString(body))
                        .build(),
                BodyHandlers.ofString());
    }

    @Test
    void aPauseHoldsChangesBackUntilResumed() {
        assertThat(command("pause")).isEqualTo(Exit.OK);
        write("INSERT INTO a VALUES (1)");

        assertThat(status().path("state").asText()).isEqualTo("paused");
        assertThat(query("SELECT id FROM a", "1s").statusCode()).isEqualTo(504);
        assertThat(status().path("lag_seconds").asDouble()).isGreaterThan(0.9);

        assertThat(command("resume")).isEqualTo(Exit.OK);
        assertThat(Http.okJson(query("SELECT id FROM a", "2m")).path("rows")).hasToString("[[1]]");
    }

    @Test
    void resyncCopiesOnlyTheNamedTable() {
        write("SET sql_log_bin = 0", "INSERT INTO b VALUES (7)");

        assertThat(command("resync", "b", "nothing")).isEqualTo(Exit.FAILED);
        assertThat(http.post("/v1/resync", Map.of("table", "b")).statusCode()).isEqualTo(400);
        assertThat(http.post("/v1/resync?table=b", "").statusCode()).isEqualTo(400);
        assertThat(command("resync", database + ".b*")).isEqualTo(Exit.OK);

        assertThat(Http.okJson(query("SELECT id FROM b", "2m")).path("rows")).hasToString("[[7]]");
        assertThat(status().findValuesAsText("copies")).containsExactly("1", "2", "1");
    }

    @Test
    @Tag("soak")
    void aStoppedSidecarIsNotReadyButGivesABackup() {
        try (FaultProxy path = new FaultProxy(MySqlServer.shared().port());
                TestSidecar own = new TestSidecar(MySqlServer.sourceUrl(path.port(), database), Map.of());
                MySqlServer other = MySqlServer.start()) {
            path.retarget(other.port());

            Await.untilPasses(() -> assertThat(
                            new Http(own.port(Key.METRICS_PORT)).get("/readyz").body())
                    .contains("stopped"));
            assertThat(own.http().get("/v1/backup").body()).contains("manifest.json", "/a/data.parquet");
        }
    }

    @Test
    void theDriftPolicyChangesAtRunTime() {
        assertThat(patchSettings("{\"drift\": \"drop\"}").statusCode()).isEqualTo(400);
        assertThat(Http.okJson(patchSettings("{\"drift\": \"skip\"}")))
                .isEqualTo(Http.okJson(http.get("/v1/settings")));

        write("ALTER TABLE c ADD note VARCHAR(9)", "INSERT INTO c VALUES (1, 'hello')");

        assertThat(query("SELECT note FROM c", "2m").statusCode()).isEqualTo(400);
        Await.untilPasses(() -> assertThat(
                        Http.okJson(http.get("/v1/drift")).at("/drifts/0").toString())
                .contains("\"column\":\"note\"", "\"action\":\"skipped\"", "\"sample\":\"hello\""));
    }

    @Test
    void onlyAdministratorsHaveTheControls() {
        Http clerk = http.as("clerk", "c");

        assertThat(List.of(
                        clerk.post("/v1/pause", ""),
                        clerk.post("/v1/resume", ""),
                        clerk.post("/v1/resync", ""),
                        clerk.get("/v1/settings"),
                        clerk.get("/v1/drift")))
                .extracting(HttpResponse::statusCode)
                .containsOnly(403);
    }
}
