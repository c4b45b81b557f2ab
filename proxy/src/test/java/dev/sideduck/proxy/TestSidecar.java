package dev.sideduck.proxy;

import dev.sideduck.proxy.cli.Sidecar;
import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.ScratchDirectory;
import java.util.EnumMap;
import java.util.Map;

/** A whole sidecar inside the test's JVM, on free ports and a scratch directory. */
public final class TestSidecar implements AutoCloseable {
    private final ScratchDirectory directory = new ScratchDirectory("sideduck-test");
    private final RecentLog log = new RecentLog();
    private final Config config;
    private final Sidecar sidecar;

    /** Returns once every table has had its first copy. */
    public TestSidecar(String sourceUrl, Map<Key, String> settings) {
        Map<Key, String> flags = new EnumMap<>(Map.of(
                Key.SOURCE, sourceUrl,
                Key.DATA, directory.resolve("data").toString(),
                Key.MEMORY, "1GiB",
                Key.MYSQL_PORT, "0",
                Key.HTTP_PORT, "0",
                Key.METRICS_PORT, "0"));
        flags.putAll(settings);
        config = Config.of(new Layers(flags, Map.of(), null));
        sidecar = Sidecar.start(config, log);
        Await.until("the first copy", () -> sidecar.replica().status().ready());
    }

    public Sidecar sidecar() {
        return sidecar;
    }

    public Config config() {
        return config;
    }

    public RecentLog log() {
        return log;
    }

    public int port(Key key) {
        return sidecar.ports().port(key);
    }

    /** Logged in as the source's user. */
    public Http http() {
        return new Http(port(Key.HTTP_PORT)).as(MySqlServer.USER, MySqlServer.PASSWORD);
    }

    public String metrics() {
        return new Http(port(Key.METRICS_PORT)).get("/metrics").body();
    }

    /** The value of one series, spelt as in the scrape up to its last label's value. */
    public double metric(String series) {
        String line = metrics()
                .lines()
                .filter(sample -> sample.startsWith(series + " ") || sample.startsWith(series + ",} "))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No sample of " + series));
        return Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1));
    }

    @Override
    public void close() {
        try (directory) {
            sidecar.close();
        }
    }
}
