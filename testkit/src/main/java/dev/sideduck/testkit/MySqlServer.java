package dev.sideduck.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real, throwaway server on loopback, with stock settings apart from a row-format binlog. It has {@code root}
 * without a password, and {@link #USER} with only the grants that Sideduck asks for. It never outlives the JVM.
 */
public final class MySqlServer implements AutoCloseable {
    public static final String HOST = FreePorts.LOOPBACK;
    public static final String USER = "replicator";
    public static final String PASSWORD = "repl-secret";

    private static final List<String> BINLOG = List.of("--server-id=1", "--log-bin=binlog", "--binlog-format=ROW");
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
    private static @Nullable MySqlServer shared;

    private final Flavor flavor;
    private final int port;
    private final ServerHost host;
    private final AtomicInteger databases = new AtomicInteger();
    private List<String> options;

    private MySqlServer(Flavor flavor, int port, List<String> options) {
        this.flavor = flavor;
        this.port = port;
        this.options = List.copyOf(options);
        this.host = ContainerHost.isAvailable()
                ? new ContainerHost(flavor, port)
                : new LocalHost(Installation.of(flavor), port, options);
    }

    /** This JVM's one common server. Give each test its own database, and neither stop nor close it. */
    public static synchronized MySqlServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** A new server of the selected flavor. Later options override the defaults. */
    public static MySqlServer start(String... options) {
        return start(Flavor.selected(), List.of(options));
    }

    public static MySqlServer start(Flavor flavor, List<String> options) {
        MySqlServer server = new MySqlServer(flavor, FreePorts.free(), options);
        try {
            server.restart();
            server.execute(
                    "SET sql_log_bin = 0",
                    "CREATE USER " + USER + "@'%' IDENTIFIED BY '" + PASSWORD + "'",
                    "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + USER + "@'%'");
            return server;
        } catch (RuntimeException | AssertionError e) {
            server.close();
            throw e;
        }
    }

    public Flavor flavor() {
        return flavor;
    }

    public int port() {
        return port;
    }

    /** The value of {@code --source} for the replication user. An empty database name means all. */
    public String sourceUrl(String database) {
        return sourceUrl(port, database);
    }

    /** The same through another loopback port. */
    public static String sourceUrl(int port, String database) {
        return "mysql://" + USER + ":" + PASSWORD + "@" + HOST + ":" + port
                + (database.isEmpty() ? "" : "/" + database);
    }

    public String jdbcUrl(String database) {
        return RunSql.jdbcUrl(port, database);
    }

    /** A new connection as root. */
    public Connection connect() throws SQLException {
        return connect("");
    }

    /** A new connection as root. Each setting is a Connector/J {@code name=value}. */
    public Connection connect(String database, String... settings) throws SQLException {
        return DriverManager.getConnection(RunSql.jdbcUrl(port, database, settings), "root", "");
    }

    /** Creates a database whose name starts with the prefix and is new on this server, and returns the name. */
    public String createDatabase(String prefix) {
        String name = prefix + "_" + databases.incrementAndGet();
        execute("CREATE DATABASE " + RunSql.quote(name));
        return name;
    }

    /** Runs the statements in order, as root, on one new connection. */
    public void execute(String... statements) {
        executeIn("", statements);
    }

    public void executeIn(String database, String... statements) {
        try (Connection connection = connect(database)) {
            RunSql.execute(connection, statements);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs a script as root with the {@code mysql} client, so DELIMITER works, and returns what it printed. */
    public String runScript(String database, String script) {
        Programs.Outcome outcome = MySqlClient.run(port, "root", "", script, "--comments", "--database=" + database);
        if (outcome.exitCode() != 0) {
            throw new IllegalStateException("The script failed: " + outcome.output());
        }
        return outcome.output();
    }

    /**
     * Runs statements on replication that are written in the old words, such as {@code STOP SLAVE}, in those that this
     * server knows.
     */
    public void administer(String... statements) {
        boolean renamed = flavor == Flavor.MYSQL_9 || flavor == Flavor.MYSQL_8_4;
        execute(Stream.of(statements)
                .map(sql -> !renamed
                        ? sql
                        : sql.replace("RESET MASTER", "RESET BINARY LOGS AND GTIDS")
                                .replace("CHANGE MASTER", "CHANGE REPLICATION SOURCE")
                                .replace("MASTER", "SOURCE")
                                .replace("SLAVE", "REPLICA"))
                .toArray(String[]::new));
    }

    /** The options of {@code CHANGE MASTER TO} with which another server logs in to this one. Loopback would not do for containers. */
    public String asPrimary() {
        InetSocketAddress address = host.addressForPeers();
        return "MASTER_HOST = '%s', MASTER_PORT = %s, MASTER_USER = 'root', MASTER_SSL = 0"
                .formatted(address.getHostString(), address.getPort());
    }

    /** Becomes a replica by GTID. */
    public void follow(MySqlServer primary) {
        String position = flavor.isMariaDb() ? "MASTER_USE_GTID = slave_pos" : "MASTER_AUTO_POSITION = 1";
        administer("CHANGE MASTER TO " + primary.asPrimary() + ", " + position, "START SLAVE");
    }

    /** The path to give in an option of the next restart, so that the server reads this file. */
    public String share(Path file) {
        return host.share(file);
    }

    /** A file of the data directory, such as a log. */
    public byte[] readDataFile(String name) throws IOException {
        return host.readDataFile(name);
    }

    /** Edits a file of the data directory that the server no longer writes to, such as an old binlog. */
    public void editDataFile(String name, Consumer<byte[]> edit) throws IOException {
        byte[] content = host.readDataFile(name);
        edit.accept(content);
        host.writeDataFile(name, content);
    }

    /** Shuts down cleanly, keeping the data. */
    public void stop() {
        host.stop();
    }

    /** Crashes the server, keeping the data. */
    public void kill() {
        host.kill();
    }

    /** Starts again on the same port and data, after a clean shutdown if it is running. */
    public void restart() {
        host.stop();
        List<String> all = new ArrayList<>(BINLOG);
        all.addAll(options);
        host.launch(all);
        Await.until(flavor + " to start", START_TIMEOUT, this::acceptsClients);
    }

    /** Restarts with these options in place of the earlier ones. */
    public void restartWith(String... newOptions) {
        options = List.of(newOptions);
        restart();
    }

    private boolean acceptsClients() {
        if (!host.isAlive()) {
            throw new IllegalStateException(flavor + " did not start:\n" + log());
        }
        try (Connection connection = connect("", "socketTimeout=30000")) {
            return connection.isValid(0);
        } catch (SQLException notYet) {
            return false;
        }
    }

    public String log() {
        return host.log();
    }

    @Override
    public void close() {
        host.destroy();
    }
}
