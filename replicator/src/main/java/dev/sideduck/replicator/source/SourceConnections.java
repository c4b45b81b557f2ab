package dev.sideduck.replicator.source;

import com.mysql.cj.jdbc.JdbcConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connections of one replication session. All reach the same server, and all end together. */
public final class SourceConnections implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(SourceConnections.class);

    private final SourceConnector connector;
    private final Set<Connection> open = new HashSet<>();
    private @Nullable String identity;
    private boolean closed;

    public SourceConnections(SourceConnector connector) {
        this.connector = connector;
    }

    public Connection open() throws SQLException {
        Connection connection = connector.connect();
        synchronized (this) {
            open.add(connection);
            if (closed) {
                close(connection);
            }
        }
        // MariaDB has no UUID; newer versions derive an id from the host's address and the port.
        String reached = String.join(
                "/",
                Queries.rows(
                                connection,
                                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_uuid', 'server_uid', 'server_id')")
                        .stream()
                        .filter(row -> row.get(0).equals("server_uuid") == !isMariaDb(connection))
                        .map(row -> row.get(1))
                        .toList());
        synchronized (this) {
            if (identity != null && !identity.equals(reached)) {
                throw new SQLException("the address now leads to another server", "08S01");
            }
            identity = reached;
        }
        return connection;
    }

    /** Whether an error is the connection's, such as a cut, a kill or a shutdown, rather than one statement's. */
    public static boolean isConnectionFailure(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "08");
        return error.getErrorCode() == 0 || state.startsWith("08") || state.startsWith("28") || state.equals("70100");
    }

    private static boolean isMariaDb(Connection connection) {
        return ((JdbcConnection) connection)
                .getSession()
                .getServerSession()
                .getServerVersion()
                .toString()
                .contains("MariaDB");
    }

    /** MySQL's server UUID, or MariaDB's server id, a slash and its uid. Known once a connection was opened. */
    public synchronized String identity() {
        return Objects.requireNonNull(identity);
    }

    /** Drops a connection without a word to the server, so that it works in the middle of a result, from any thread. */
    public synchronized void close(Connection connection) {
        open.remove(connection);
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            log.debug("Closing a source connection failed", e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        Set.copyOf(open).forEach(this::close);
    }
}
