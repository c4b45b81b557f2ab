package dev.sideduck.proxy.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StatusPageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static String database;
    private static TestSidecar sidecar;

    @BeforeAll
    static void start() {
        database = MySqlServer.shared().createDatabase("page");
        MySqlServer.shared()
                .executeIn(
                        database,
                        "CREATE TABLE `" + MARKUP + "` (`<b>label` VARCHAR(40) PRIMARY KEY, price DECIMAL(5, 2))",
                        "INSERT INTO `" + MARKUP + "` VALUES ('<script>alert(2)</script>', 1.50)",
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
    void thePageShowsMarkupAsText() {
        assumeTrue(Browser.isInstalled(), "chromium and chromedriver are not installed");
        try (Browser browser = new Browser()) {
            browser.open("http://ops:o@127.0.0.1:" + sidecar.port(Key.HTTP_PORT) + "/");
            Await.untilPasses(() -> {
                assertThat(browser.text("#state")).isEqualTo("streaming");
                assertThat(browser.text("#tables")).contains(MARKUP);
                assertThat(browser.text("#log")).contains(MARKUP);
            });

            browser.type("#sql", "SELECT * FROM `" + MARKUP + "`");
            browser.click("#run");
            Await.untilPasses(() ->
                    assertThat(browser.text("#result")).contains("<b>label", "<script>alert(2)</script>", "1.50"));

            browser.type("#sql", " WHERE `<i>` = 1");
            browser.click("#run");
            Await.untilPasses(() -> assertThat(browser.text("#query-note")).contains("Unknown column '<i>'"));

            MySqlServer.shared()
                    .executeIn(
                            database,
                            "ALTER TABLE open ADD `<i>new` VARCHAR(40)",
                            "INSERT INTO open VALUES (1, '" + MARKUP + "')");
            Await.untilPasses(() -> assertThat(browser.text("#drifts")).contains("<i>new", MARKUP));
            MySqlServer.shared().executeIn(database, "SET sql_log_bin = 0", "UPDATE `" + MARKUP + "` SET price = 2");
            browser.click("#verify");
            Await.untilPasses(() -> assertThat(browser.text("#differences")).contains(MARKUP, "different", "<script>"));
            browser.click("#switch");
            Await.untilPasses(() -> assertThat(browser.text("#state")).isEqualTo("paused"));
            browser.click("#switch");
            Await.untilPasses(() -> assertThat(browser.text("#state")).isEqualTo("streaming"));
            assertThat(browser.count("main img, main script, main b, main i")).isZero();
        }
    }
}
