package dev.sideduck.proxy.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final String LAG = "sideduck_replication_lag_seconds";
    private static String database;
    private static FaultProxy network;
    private static TestSidecar sidecar;

    @BeforeAll
    static void start() {
        database = MySqlServer.shared().createDatabase("metrics");
        write("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "CREATE TABLE `a\"b\\` (id INT PRIMARY KEY)");
        network = new FaultProxy(MySqlServer.shared().port());
        sidecar = new TestSidecar(MySqlServer.sourceUrl(network.port(), database), Map.of());
    }

    @AfterAll
    static void stop() {
        sidecar.close();
        network.close();
    }

    private static void write(String... statements) {
        MySqlServer.shared().executeIn(database, statements);
    }

    private static HttpResponse<String> query(Map<String, ?> request) {
        return sidecar.http().post("/v1/query", request);
    }

    @Test
    void lagStaysLowWhenIdleAndGrowsWhenCutOff() throws InterruptedException {
        Thread.sleep(2000);
        Await.until("low lag on an idle source", () -> sidecar.metric(LAG) < 1.5);

        long cut = System.nanoTime();
        network.refuse();
        network.cut();
        try {
            Await.until("the lag to grow", () -> sidecar.metric(LAG) > 2);

            double atLeast = (System.nanoTime() - cut) / 1e9 - 0.5;
            assertThat(sidecar.metric(LAG)).isGreaterThan(atLeast);
            assertThat(sidecar.metric("sideduck_table_lag_seconds{table=\"" + database + ".t\""))
                    .isGreaterThan(atLeast);
            assertThat(sidecar.metric("sideduck_source_connected")).isZero();
            assertThat(new Http(sidecar.port(Key.METRICS_PORT)).isOk("/readyz")).isTrue();
            assertThat(Http.okJson(query(Map.of("sql", "SELECT id FROM t")))
                            .path("lag_seconds")
                            .asDouble())
                    .isGreaterThan(2);
            assertThat(query(Map.of("sql", "SELECT id FROM t", "max_lag", 1)).statusCode())
                    .isEqualTo(503);
            assertThat(query(Map.of("sql", "SELECT id FROM t", "fresh", true, "timeout", 0.3))
                            .statusCode())
                    .isEqualTo(504);
        } finally {
            network.heal();
        }
        Await.until("the lag to fall", () -> sidecar.metric(LAG) < 1.5);
        assertThat(sidecar.metric("sideduck_source_reconnects_total")).isPositive();
    }

    @Test
    void lagStaysLowWhenBusyAndRowsAreCounted() {
        for (int id = 1; id <= 50; id++) {
            write("INSERT INTO t VALUES (" + id + ", 0)", "UPDATE t SET n = 1 WHERE id = " + id);
        }
        write("DELETE FROM t WHERE id <= 10");
        long written = System.nanoTime();

        var answer = Http.okJson(query(Map.of("sql", "SELECT id FROM t", "fresh", true)));

        assertThat(answer.path("rows")).hasSize(40);
        assertThat(answer.path("lag_seconds").asDouble()).isLessThanOrEqualTo((System.nanoTime() - written) / 1e9);
        Await.untilPasses(() -> {
            assertThat(sidecar.metric("sideduck_rows_applied_total{operation=\"insert\""))
                    .isEqualTo(50);
            assertThat(sidecar.metric("sideduck_rows_applied_total{operation=\"update\""))
                    .isEqualTo(50);
            assertThat(sidecar.metric("sideduck_rows_applied_total{operation=\"delete\""))
                    .isEqualTo(10);
            assertThat(sidecar.metric("sideduck_table_rows{table=\"" + database + ".t\""))
                    .isEqualTo(40);
            assertThat(sidecar.metric("sideduck_commit_to_visible_seconds_count"))
                    .isPositive();
        });
    }

    @Test
    void theScrapePassesPromtool() {
        Optional<Path> promtool = Programs.onPath("promtool");
        assumeTrue(promtool.isPresent(), "promtool is not installed");

        Programs.Outcome check =
                Programs.run(new ProcessBuilder(promtool.get().toString(), "check", "metrics"), sidecar.metrics());

        assertThat(check).isEqualTo(new Programs.Outcome(0, ""));
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        String manual = Files.readString(Path.of("../docs/metrics.md"));

        assertThat(sidecar.metrics().lines().filter(line -> line.startsWith("# TYPE sideduck_")))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(manual).contains("`" + line.split(" ", -1)[2] + "`"));
    }
}
