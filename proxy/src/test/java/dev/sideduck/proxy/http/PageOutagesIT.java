package dev.sideduck.proxy.http;

import static dev.sideduck.testkit.MySqlServer.HOST;
import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.SideduckProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The status page while Sideduck, the network or MySQL is in trouble. */
@Tag("browser")
class PageOutagesIT {
    private static final Duration WITHIN_SECONDS = Duration.ofSeconds(15);

    private static String database;
    private static FaultProxy toMySql;
    private static SideduckProcess sideduck;
    private static FaultProxy toSideduck;
    private static Browser browser;

    @BeforeAll
    static void start(@TempDir Path lake) {
        database = MySqlServer.shared().createDatabase("outages");
        MySqlServer.shared().executeIn(database, "CREATE TABLE notes (id INT PRIMARY KEY)");
        toMySql = new FaultProxy(MySqlServer.shared().port());
        sideduck = new SideduckProcess(MySqlServer.sourceUrl(toMySql.port(), database))
                .flag("--lake", lake.toString())
                .flag("--lake-every", "2s")
                .start();
        toSideduck = new FaultProxy(sideduck.httpPort());
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        browser.close();
        toSideduck.close();
        sideduck.close();
        toMySql.close();
    }

    @BeforeEach
    void open() {
        browser.resize(1200, 700);
        browser.open("http://%s:%s@%s:%s/".formatted(USER, PASSWORD, HOST, toSideduck.port()));
        awaitLive();
    }

    private static void awaitLive() {
        browser.await("#state", "streaming");
        browser.await("#tables .pill.green", "live");
        assertThat(browser.text("#problem")).isEmpty();
    }

    private static void awaitNotice(String cause) {
        Await.untilPasses(
                WITHIN_SECONDS, () -> assertThat(browser.text("#problem")).contains(cause, "keeps trying"));
        assertThat(browser.text("#state")).isEqualTo("no answer");
        assertThat(browser.text("#lag")).isEqualTo("unknown");
        assertThat(browser.count("#state.green, #tables .green")).isZero();
        assertThat(browser.isInSight("#problem")).isTrue();
    }

    private static void signal(String name) {
        Programs.output(
                List.of("sh", "-c", "kill -" + name + " " + sideduck.process().pid()), "");
    }

    @Test
    void noticesAFrozenSidecar() {
        browser.evaluate("scrollTo(0, 500)");
        signal("STOP");
        try {
            awaitNotice("did not answer");
        } finally {
            signal("CONT");
        }
        awaitLive();
    }

    @Test
    void theLakesLagIsUnknownWithoutAnAnswer() {
        browser.await("#lake", "notes", "published", "tag sideduck-");
        toSideduck.refuse();
        try {
            browser.await("#lake-summary", "Lag unknown");
        } finally {
            toSideduck.heal();
        }
    }

    @Test
    void noticesDroppedTraffic() {
        toSideduck.swallow();
        try {
            awaitNotice("did not answer");
        } finally {
            toSideduck.heal();
        }
        awaitLive();
    }

    @Test
    void triesAgainAfterAProxysError() throws IOException {
        HttpServer gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.createContext("/", exchange -> {
            exchange.sendResponseHeaders(502, -1);
            exchange.close();
        });
        gateway.start();
        try {
            toSideduck.retarget(gateway.getAddress().getPort());
            awaitNotice("answered 502");
        } finally {
            toSideduck.retarget(sideduck.httpPort());
            gateway.stop(0);
        }
        awaitLive();
    }

    @Test
    void anUnsavedPolicyReverts() {
        browser.await("#drift-note", "No new columns");
        toSideduck.refuse();
        try {
            awaitNotice("connection to Sideduck failed");
            browser.evaluate("document.getElementById('policy').scrollIntoView({block: 'center'})");
            browser.click("#policy [value=skip]");
            browser.await("#policy-error", "Not confirmed");
            assertThat(browser.isInSight("#policy-error")).isTrue();
            assertThat(browser.evaluate("document.getElementById('policy').value")
                            .asText())
                    .isEqualTo("add");
        } finally {
            toSideduck.heal();
        }
        awaitLive();

        browser.click("#policy [value=skip]");
        Await.untilPasses(
                () -> assertThat(sideduck.http().get("/v1/settings").body()).contains("skip"));
        assertThat(browser.text("#policy-error")).isEmpty();
    }

    @Test
    void noTableLooksLiveWithoutMySql() {
        toMySql.refuse();
        try {
            browser.await("#tables .pill", "disconnected");
            assertThat(browser.text("#live")).isEqualTo("0 of 1");
        } finally {
            toMySql.heal();
        }
        awaitLive();
    }

    @Test
    void aCopyAskedForDuringAPauseShowsAsQueuedAndThenAsDone() {
        browser.click("#switch");
        browser.await("#tables .pill", "paused");
        assertThat(browser.text("#live")).isEqualTo("0 of 1");

        browser.click("#tables button");
        browser.confirm();
        browser.await("#tables", "queued until you resume");
        browser.click("#switch");
        browser.await("#tables", "Copied again at");
    }

    @Test
    void warnsBeforeAnotherServersTablesReplaceTheCopy() {
        try (MySqlServer other = MySqlServer.start()) {
            toMySql.retarget(other.port());
            browser.await("#tables .pill", "stopped");
            browser.click("#resync");
            assertThat(browser.decline()).contains("not the server that this copy was made from", "will replace these");
        } finally {
            toMySql.retarget(MySqlServer.shared().port());
        }
        awaitLive();
    }
}
