package dev.sideduck.proxy.http;

import static dev.sideduck.testkit.MySqlServer.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.SideduckProcess;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The status page in everyday use, on 300 tables, of which 250 are polled. */
@Tag("browser")
class PageUseIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static MySqlServer mysql;
    private static String database;
    private static SideduckProcess sideduck;
    private static Browser browser;

    @BeforeAll
    static void start() {
        mysql = MySqlServer.shared();
        database = mysql.createDatabase("page");
        mysql.executeIn(
                database,
                IntStream.range(0, 298)
                        .mapToObj(i ->
                                "CREATE TABLE " + (i < 250 ? "polled_" : "streamed_") + i + " (id INT PRIMARY KEY)")
                        .toArray(String[]::new));
        mysql.executeIn(
                database,
                "CREATE TABLE `" + MARKUP + "` (`<b>label` VARCHAR(40) PRIMARY KEY, price DECIMAL(5, 2))",
                "INSERT INTO `" + MARKUP + "` VALUES ('<script>alert(2)</script>', 1.50)",
                "CREATE TABLE zebras (id INT PRIMARY KEY AUTO_INCREMENT)");
        sideduck = new SideduckProcess(mysql.sourceUrl(database))
                .config("""
                        tables: [{name: '*.polled_*', mode: full, every: 1h}, '%s.*']
                        users:
                          - {name: ops, password: o, admin: true}
                          - {name: clerk, password: c, tables: [{name: '*.zebras', where: id > 5}]}
                        """.formatted(database))
                .start();
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
        sideduck.close();
    }

    @BeforeEach
    void open() {
        browser.resize(1200, 700);
        open(browser, "ops:o");
    }

    private static void open(Browser in, String account) {
        in.open("http://" + account + "@" + HOST + ":" + sideduck.httpPort() + "/");
        in.await("#state", "streaming");
        if (account.startsWith("ops")) {
            in.await("#switch", "Pause");
        }
    }

    private static void run(String sql) {
        browser.evaluate("document.getElementById('sql').value = ''");
        browser.type("#sql", sql);
        browser.click("#run");
    }

    @Test
    void showsMarkupAsText() {
        browser.await("#tables", MARKUP);
        run("SELECT * FROM `" + MARKUP + "`");
        browser.await("#result", "<b>label", "<script>alert(2)</script>", "1.50");
        run("SELECT `<i>` FROM zebras");
        browser.await("#query-note", "Unknown column '<i>'");

        mysql.executeIn(
                database,
                "ALTER TABLE zebras ADD `<i>new` VARCHAR(40)",
                "INSERT INTO zebras VALUES (0, '" + MARKUP + "')");
        browser.await("#drifts", "<i>new", MARKUP);
        browser.await("#log", "<i>new");
        assertThat(browser.count("main img, main script, main b, main i")).isZero();
    }

    @Test
    void listsShapesAndCancelsARunningQuery() {
        run("SELECT id FROM zebras WHERE SOUNDEX(id) = 'a secret' AND ST_X(id)");
        browser.await("#shapes", "SOUNDEX", "refused", "Sideduck does not support");
        assertThat(browser.text("#shapes")).doesNotContain("a secret");

        browser.click("#dialect [value=duckdb]");
        run("SELECT sum(hash(range)) FROM range(1000000000000)");
        browser.await("#running", "hash", "ops");
        browser.click("#running button");
        browser.await("#query-note", "interrupted");
        Await.untilPasses(() -> assertThat(browser.text("#running")).isEmpty());
    }

    @Test
    void countsOutcomesApartAndListsDifferencesFirst() {
        mysql.executeIn(database, "SET sql_log_bin = 0", "INSERT INTO streamed_297 VALUES (7)");
        browser.click("#verify");
        browser.await("#verify-note", "50 of 300 tables compared, 1 different, 250 skipped.", "Finished");
        assertThat(browser.text("#differences tbody tr")).contains("streamed_297", "different");

        browser.click("#switch");
        browser.await("#state", "paused");
        browser.click("#verify");
        browser.await("#verify-note", "0 of 300 tables compared, 50 failed, 250 skipped.");
        browser.click("#switch");
        browser.await("#state", "streaming");
    }

    @Test
    void fitsAPhone() {
        browser.resize(360, 640);
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(360);
        assertThat(List.of("h1", "#state", "#switch", "#lag", "#position")).allMatch(browser::isInSight);

        browser.evaluate("document.getElementById('filter').scrollIntoView()");
        assertThat(List.of("Name", "State", "Rows", "Lag"))
                .allMatch(label -> browser.isInSight("#tables [data-label=" + label + "]"));
    }

    @Test
    void theTablesAreOneStopForTheTabKey() {
        browser.click("#filter");
        browser.press(Browser.TAB);
        browser.press(Browser.TAB);
        browser.press(Browser.ARROW_DOWN);
        browser.press(Browser.ENTER);
        assertThat(browser.confirm()).contains(".polled_0 ");
        browser.await("#tables", "Copied again at");

        for (int tabs = 0; tabs < 5; tabs++) {
            browser.press(Browser.TAB);
        }
        assertThat(browser.evaluate("document.activeElement.id").asText()).isEqualTo("sql");
    }

    @Test
    void selectedTextStaysSelected() {
        for (String selector : List.of("#position", "#tables tbody tr:last-child", "#log li")) {
            browser.evaluate("""
                    (node => {
                      const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
                      const [first, last] = [texts.nextNode(), (texts.currentNode = node, texts.lastChild())];
                      getSelection().setBaseAndExtent(first, 0, last, last.length);
                      window.selected = node;
                    })(document.querySelector('%s'))""".formatted(selector));
            String position = browser.text("#position");
            mysql.executeIn(database, "INSERT INTO zebras () VALUES ()");
            Http.okJson(sideduck.http().as("ops", "o").post("/v1/resume", ""));
            Await.until("an update", () -> !browser.text("#position").equals(position));

            assertThat(browser.evaluate("getSelection().getRangeAt(0).toString()")
                            .asText())
                    .isNotEmpty()
                    .isEqualTo(browser.evaluate("selected.textContent").asText());
        }
    }

    @Test
    void aLongValueCanBeReadToItsEnd() {
        browser.resize(360, 640);
        run("SELECT CONCAT(REPEAT('抹茶', 2000), 'конец') AS long_value");
        browser.await("#result", "конец");
        browser.evaluate("document.querySelector('#result .long').scrollIntoView({block: 'center'})");

        assertThat(browser.isInSight("#result .long")).isTrue();
        assertThat(browser.evaluate(
                                "(box => (box.scrollTop = 1e6, box.scrollTop))(document.querySelector('#result .long'))")
                        .asInt())
                .isPositive();
    }

    @Test
    void theControlsWorkInTheSeventhWindow() {
        try (Browser crowded = new Browser()) {
            open(crowded, "ops:o");
            for (int window = 2; window <= 7; window++) {
                crowded.openWindow();
                open(crowded, "ops:o");
            }
            crowded.click("#switch");
            crowded.await("#switch", "Resume");
            crowded.click("#switch");
            crowded.await("#state", "streaming");
        }
    }

    @Test
    void otherUsersSeeTheirTablesAndNoControls() {
        try (Browser clerks = new Browser()) {
            open(clerks, "clerk:c");
            assertThat(clerks.text("body"))
                    .contains("zebras", "1 of 1")
                    .doesNotContain("polled_", "Pause", "Copy again", "Verification", "Events");
        }
    }
}
