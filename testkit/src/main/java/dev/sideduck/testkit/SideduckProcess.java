package dev.sideduck.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The jar's {@code run} command as a process of its own, with free ports and a scratch data directory. It can be
 * stopped and started again on the same ports and data. Closing it kills it and deletes the data.
 */
public final class SideduckProcess implements AutoCloseable {
    private final ScratchDirectory directory = new ScratchDirectory("sideduck-run");
    private final Map<String, String> flags = new LinkedHashMap<>();
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private @Nullable ChildProcess process;

    /** Prepares a sidecar for the source, such as {@link MySqlServer#sourceUrl(String)}, without starting it. */
    public SideduckProcess(String sourceUrl) {
        flag("--source", sourceUrl);
        flag("--data", directory.resolve("data").toString());
        for (String port : List.of("--mysql-port", "--http-port", "--metrics-port")) {
            flag(port, Integer.toString(FreePorts.free()));
        }
        // What a killed process leaves in its temporary folder then goes with the scratch directory.
        jvmOptions("-Djava.io.tmpdir=" + directory.path());
    }

    /** Sets a flag for the next start, in place of any earlier value. */
    public SideduckProcess flag(String name, String value) {
        flags.put(name, value);
        return this;
    }

    /** Writes the text to a file and passes it as {@code --config}. */
    public SideduckProcess config(String yaml) {
        try {
            return flag(
                    "--config",
                    Files.writeString(directory.resolve("sideduck.yaml"), yaml).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public SideduckProcess env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public SideduckProcess jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** Starts the process and returns at once. */
    public SideduckProcess launch() {
        if (isRunning()) {
            throw new IllegalStateException("Sideduck is already running");
        }
        process = ChildProcess.start(builder("run"), directory.resolve("sideduck.log"));
        return this;
    }

    /** Starts the process and waits until every table has had its first copy. */
    public SideduckProcess start() {
        return launch().awaitReady(Await.PATIENCE);
    }

    /** Waits until the ports are open. */
    public SideduckProcess awaitListening() {
        return awaitOk("/healthz", Await.PATIENCE);
    }

    public SideduckProcess awaitReady(Duration timeout) {
        return awaitOk("/readyz", timeout);
    }

    private SideduckProcess awaitOk(String path, Duration timeout) {
        try {
            Await.until(path, timeout, () -> !process().isAlive() || new Http(metricsPort()).isOk(path));
        } catch (AssertionError timedOut) {
            throw new AssertionError(timedOut.getMessage() + "\n" + log(), timedOut);
        }
        if (!process().isAlive()) {
            throw new AssertionError("Sideduck ended with status " + process().awaitExit() + ":\n" + log());
        }
        return this;
    }

    /** Runs another command, such as {@code status}, with this sidecar's flags. */
    public Programs.Outcome command(String... arguments) {
        return Programs.run(builder(arguments), "");
    }

    private ProcessBuilder builder(String... command) {
        List<String> arguments = new ArrayList<>(List.of(command));
        flags.forEach((name, value) -> arguments.add(name + "=" + value));
        ProcessBuilder builder = SideduckJar.command(jvmOptions, arguments);
        builder.environment().putAll(environment);
        return builder;
    }

    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** The latest process: its id, SIGTERM, SIGKILL and exit status. */
    public ChildProcess process() {
        if (process == null) {
            throw new IllegalStateException("Sideduck has not been started");
        }
        return process;
    }

    /** The output of every start so far. */
    public String log() {
        return process().log();
    }

    public Path dataDirectory() {
        return Path.of(valueOf("--data"));
    }

    public int mysqlPort() {
        return Integer.parseInt(valueOf("--mysql-port"));
    }

    public int httpPort() {
        return Integer.parseInt(valueOf("--http-port"));
    }

    public int metricsPort() {
        return Integer.parseInt(valueOf("--metrics-port"));
    }

    private String valueOf(String name) {
        return Objects.requireNonNull(flags.get(name));
    }

    public String jdbcUrl(String database) {
        return RunSql.jdbcUrl(mysqlPort(), database);
    }

    /** A Connector/J connection to the MySQL port as the replication user. Each setting is a {@code name=value}. */
    public Connection connect(String database, String... settings) throws SQLException {
        return DriverManager.getConnection(
                RunSql.jdbcUrl(mysqlPort(), database, settings), MySqlServer.USER, MySqlServer.PASSWORD);
    }

    /** A client for the HTTP port, logged in as the replication user. */
    public Http http() {
        return new Http(httpPort()).as(MySqlServer.USER, MySqlServer.PASSWORD);
    }

    /** The answer to a fresh query over HTTP, which has to succeed. */
    public JsonNode query(String sql) {
        return query(Map.of("sql", sql, "fresh", true));
    }

    public JsonNode query(Map<String, ?> request) {
        return Http.okJson(http().post("/v1/query", request));
    }

    public JsonNode status() {
        return Http.okJson(http().get("/v1/status"));
    }

    public String metrics() {
        return new Http(metricsPort()).get("/metrics").body();
    }

    /** The sum of the samples of that name whose line holds each given text, such as {@code operation="insert"}. */
    public double metric(String name, String... labels) {
        return metrics()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .filter(line -> List.of(labels).stream().allMatch(line::contains))
                .map(line ->
                        Double.valueOf(line.substring(line.lastIndexOf(' ') + 1).replace("Inf", "Infinity")))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("No sample of " + name + List.of(labels)));
    }

    @Override
    public void close() {
        if (process != null) {
            process.kill();
        }
        directory.close();
    }
}
