package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.SameAnswers;
import dev.sideduck.testkit.SideduckProcess;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The production jar, driven only through its ports. */
record SidecarDriver(SideduckProcess process, Source source) implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofHours(1);

    private static final int IDLE_SECONDS = 7;

    SidecarDriver withoutCache() {
        process.flag("--cache", "off");
        return this;
    }

    /** Starts it and waits until a query sees all that the source has committed. */
    SidecarDriver start() {
        process.launch();
        awaitFresh(source.tables().subList(0, 1));
        return this;
    }

    /** Returns once every table has been copied and a fresh query of these has been answered. */
    void awaitFresh(List<String> tables) {
        process.awaitListening();
        String sql = tables.stream()
                .map(table -> "(SELECT 1 FROM " + Source.DATABASE + "." + table + " LIMIT 1)")
                .collect(Collectors.joining(", ", "SELECT ", ""));
        Map<String, ?> query = Map.of("sql", sql, "dialect", "duckdb", "fresh", true, "timeout", 60);
        Await.until("a fresh answer", TIMEOUT, () -> {
            var response = process.http().post("/v1/query", query);
            // A wait that times out is the server's error; a client's error would never pass.
            if (response.statusCode() / 100 == 4) {
                throw new IllegalStateException(response.body());
            }
            return response.statusCode() == 200;
        });
        process.awaitReady(TIMEOUT);
    }

    /** Waits out its work in the background, until it has used hardly any CPU for longer than it rests between rewrites. */
    SidecarDriver awaitIdle() throws InterruptedException {
        for (int idleSeconds = 0; idleSeconds < IDLE_SECONDS; ) {
            Usage before = usage();
            Thread.sleep(1000);
            idleSeconds = usage().since(before).cpuSeconds() > 0.1 ? 0 : idleSeconds + 1;
        }
        return this;
    }

    Connection connect(String... settings) throws SQLException {
        return process.connect(Source.DATABASE, settings);
    }

    Usage usage() {
        return Usage.of(process.process().pid());
    }

    /** Compares every value of every table with MySQL's. */
    void assertExact() throws SQLException {
        try (Connection copy = connect()) {
            new SameAnswers(source.connection(), copy).assertSameDatabase(Source.DATABASE);
        }
    }

    /** Stops it gently, since a killed JVM writes no flight recording. */
    @Override
    public void close() {
        try (process) {
            if (process.isRunning()) {
                process.process().terminate();
            }
        }
    }
}
