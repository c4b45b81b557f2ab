package dev.sideduck.proxy.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.SideduckProcess;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes a live sidecar, and every query of the alerts and the dashboard finds data. */
class MonitoringIT {
    private final int port = FreePorts.free();

    @Test
    void everyQueryReturnsData(@TempDir Path directory) throws IOException {
        List<String> prometheus = Deployables.command(
                "prometheus",
                "--config.file=" + directory.resolve("prometheus.yaml"),
                "--storage.tsdb.path=" + directory.resolve("data"),
                "--web.listen-address=" + FreePorts.LOOPBACK + ":" + port);
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("monitored");
        server.executeIn(database, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)");

        try (SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(database))
                .flag("--verify-every", "1s")
                .flag("--lake", directory.resolve("lake").toString())) {
            configure(directory, sideduck.metricsPort());
            try (ChildProcess scraper = ChildProcess.start(new ProcessBuilder(prometheus), directory.resolve("log"))) {
                sideduck.start();
                List<String> queries = queries();
                Await.untilPasses(() -> {
                    server.executeIn(database, "INSERT INTO t VALUES ()");
                    sideduck.query("SELECT COUNT(*) FROM " + database + ".t");
                    assertThat(scraper.isAlive()).as(scraper::log).isTrue();
                    queries.forEach(this::assertReturnsData);
                });
            }
        }
    }

    /** The labels are those that the PodMonitor gives. */
    private static void configure(Path directory, int metricsPort) throws IOException {
        Files.writeString(directory.resolve("prometheus.yaml"), """
                rule_files: [%s]
                scrape_configs:
                  - job_name: sideduck
                    scrape_interval: 500ms
                    static_configs:
                      - targets: ["%s:%s"]
                        labels: {namespace: shop, pod: reports-0}
                """.formatted(
                        Deployables.writeRules(directory), FreePorts.LOOPBACK, metricsPort));
    }

    private static List<String> queries() throws IOException {
        List<String> queries = new ArrayList<>();
        Path folder = Deployables.FOLDER.resolve("monitoring");
        // A healthy sidecar fires no alert; with "bool" a comparison returns its series either way.
        Deployables.YAML
                .readTree(folder.resolve("alerts.yaml").toFile())
                .findValuesAsText("expr")
                .forEach(alert -> queries.add(alert.replaceAll(" (>|<|==) ", " $1 bool ")));
        Http.json(Files.readString(folder.resolve("dashboard.json")))
                .findValuesAsText("expr")
                .forEach(panel ->
                        queries.add(panel.replace("$__rate_interval", "1m").replaceAll("\\$(namespace|pod)", ".*")));
        assertThat(queries).hasSizeGreaterThan(10);
        return queries;
    }

    private void assertReturnsData(String query) {
        JsonNode answer = Http.okJson(new Http(port).get("/api/v1/query?query=" + URLEncoder.encode(query, UTF_8)));
        assertThat(answer.at("/data/result")).as(query).isNotEmpty();
    }
}
