package dev.sideduck.proxy.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static TestSidecar sidecar;

    @BeforeAll
    static void start() {
        String database = MySqlServer.shared().createDatabase("page");
        MySqlServer.shared()
                .executeIn(
                        database,
                        "CREATE TABLE `" + MARKUP + "` (id INT PRIMARY KEY)",
                        "CREATE TABLE open (id INT PRIMARY KEY)");
        sidecar = new TestSidecar(
                MySqlServer.shared().sourceUrl(database),
                Map.of(
                        Key.USERS,
                        "[{name: ops, password: o, admin: true}, {name: clerk, password: c, tables: ['*.open']}]"));
        sidecar.log().add(Instant.now(), "warn", "Copying\n\nevent: " + MARKUP);
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    /** The lines up to the second status. */
    private static List<String> events(String user, String password) {
        int[] statuses = {0};
        try (Stream<String> lines = Http.send(
                        sidecar.http().as(user, password).request("/v1/events").build(), BodyHandlers.ofLines())
                .body()) {
            return lines.takeWhile(line -> !line.equals("event: status") || ++statuses[0] < 2)
                    .toList();
        }
    }

    @Test
    void onlyAdministratorsGetTheLog() {
        assertThat(events("ops", "o"))
                .filteredOn(line -> line.startsWith("event: "))
                .containsExactly("event: history", "event: status", "event: log");
        assertThat(String.join("\n", events("clerk", "c"))).contains(".open").doesNotContain("event: log", MARKUP);
    }

    @Test
    void onlyAdministratorsGetTheLogInTheHistory() {
        assertThat(sidecar.http().as("ops", "o").get("/v1/history").body()).contains(MARKUP);
        assertThat(Http.okJson(sidecar.http().as("clerk", "c").get("/v1/history"))
                        .path("log"))
                .isEmpty();
    }

    @Test
    void servesEveryFileOfThePage() throws Exception {
        try (Stream<Path> files =
                Files.list(Path.of(StatusPage.class.getResource("page").toURI()))) {
            assertThat(files.map(file -> "/page/" + file.getFileName()))
                    .contains("/page/main.js")
                    .allMatch(path -> sidecar.http().as("clerk", "c").isOk(path.replace("page/index.html", "")));
        }
    }
}
