package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnector;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One read-only connection to MySQL or to the sidecar, which runs one query at a time within a time limit. */
final class Target implements AutoCloseable {
    private static final Map<String, String> DRIVER =
            Map.of("jdbcCompliantTruncation", "false", "netTimeoutForStreamingResults", "0");
    private static final Duration KILL_GRACE = Duration.ofSeconds(1);
    private static final Duration SILENCE_GRACE = Duration.ofSeconds(15);

    private final String name;
    private final SourceConnector connector;
    private final Duration timeout;
    private @Nullable Connection connection;
    private String id = "";
    private @Nullable String database;

    /** How a query ended. */
    sealed interface Reply {
        double seconds();
    }

    /** With all its rows. */
    record Answer(Fingerprint rows, double seconds) implements Reply {}

    /** With the server's error. */
    record Rejection(int code, String message, double seconds) implements Reply {
        boolean timedOut() {
            return code == 3024 || code == 1969 || code == 1317 || code == 1028;
        }
    }

    Target(String name, SourceConfig config, Duration timeout) {
        this.name = name + " at " + config.host() + ":" + config.port();
        this.connector = new SourceConnector(config);
        this.timeout = timeout;
    }

    Connection connection() throws SQLException {
        if (connection == null) {
            try {
                connection = connector.logIn(DRIVER);
            } catch (SQLException e) {
                throw lost(e);
            }
            database = null;
            SourceConnector.setReadTimeout(connection, timeout.plus(SILENCE_GRACE));
            id = Queries.value(connection, "SELECT CONNECTION_ID()");
            Queries.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            Queries.execute(
                    connection,
                    isMariaDb(connection)
                            ? "SET max_statement_time = " + timeout.toSeconds()
                            : "SET max_execution_time = " + timeout.toMillis());
        }
        return connection;
    }

    private static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    Syntax syntax() throws SQLException {
        String[] parts = Queries.value(connection(), "SELECT VERSION()").split("\\D+", 4);
        int version =
                Integer.parseInt(parts[0]) * 10_000 + Integer.parseInt(parts[1]) * 100 + Integer.parseInt(parts[2]);
        return new Syntax(
                isMariaDb(connection()), version, SqlMode.parse(Queries.value(connection(), "SELECT @@sql_mode")));
    }

    void execute(String sql) throws SQLException {
        Queries.execute(connection(), sql);
    }

    /** Sets the default database and the clock. Null unless the server rejects the database. */
    @Nullable
    Rejection enter(@Nullable String wanted, long epochSecond) throws SQLException {
        if (wanted == null && database != null) {
            // Only a new connection has no default database.
            close();
        }
        execute("SET timestamp = " + epochSecond);
        try {
            if (wanted != null && !wanted.equals(database)) {
                execute("USE " + TableName.quote(wanted));
                database = wanted;
            }
            return null;
        } catch (SQLException e) {
            return rejection(e, 0);
        }
    }

    /** Throws only if the server is out of reach. */
    Reply query(String sql) throws SQLException {
        Connection open = connection();
        String victim = id;
        // A hint or a stored function can lift the session's time limit.
        CompletableFuture<?> kill = CompletableFuture.runAsync(
                () -> kill(victim),
                CompletableFuture.delayedExecutor(timeout.plus(KILL_GRACE).toMillis(), TimeUnit.MILLISECONDS));
        long start = System.nanoTime();
        try (Statement statement = open.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE);
            try (ResultSet rows = statement.executeQuery(sql)) {
                return new Answer(Fingerprint.of(rows), (System.nanoTime() - start) / 1e9);
            }
        } catch (SQLException e) {
            return rejection(e, (System.nanoTime() - start) / 1e9);
        } finally {
            kill.cancel(false);
        }
    }

    private Rejection rejection(SQLException e, double seconds) throws SQLException {
        if (connection == null || connection.isClosed()) {
            throw lost(e);
        }
        return new Rejection(e.getErrorCode(), Objects.toString(e.getMessage()), seconds);
    }

    private SQLException lost(SQLException e) {
        return new SQLException(
                "Cannot use " + name + ": "
                        + Objects.toString(e.getMessage()).lines().findFirst().orElse(""),
                e);
    }

    private void kill(String victim) {
        try (Connection second = connector.logIn(DRIVER)) {
            Queries.execute(second, "KILL QUERY " + victim);
        } catch (SQLException unreachable) {
            // The first connection's read timeout reports it.
        }
    }

    @Override
    public void close() throws SQLException {
        Connection open = connection;
        connection = null;
        if (open != null) {
            open.close();
        }
    }
}
