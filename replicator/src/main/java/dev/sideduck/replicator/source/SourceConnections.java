package dev.sideduck.replicator.source;

import dev.sideduck.replicator.SourceConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one replication session. All reach the same server, and all end together, at once, even those that
 * are still logging in. Safe for use by many threads.
 */
public final class SourceConnections implements AutoCloseable {
    // MariaDB has no UUID; newer versions derive an id from the host's address and the port.
    static final String IDENTITY =
            "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('server_uuid', 'server_uid', 'server_id')";
    static final String ANOTHER_SERVER = "the address now leads to another server";

    private final SourceConnector connector;

    // Guarded by this.
    private final Set<SourceSocket> sockets = new HashSet<>();
    private final Map<Connection, SourceSocket> connections = new HashMap<>();
    private @Nullable String identity;
    private @Nullable String address;
    private boolean probed;
    private boolean closed;

    public SourceConnections(SourceConnector connector) {
        this.connector = connector;
    }

    /** Until {@link #openForProbes} is called, a statement on it may take only {@link SourceConnector#SILENCE_LIMIT}. */
    public Connection open() throws SQLException {
        AtomicReference<SourceSocket> socket = new AtomicReference<>();
        Connection connection = connector.connect(() -> socket.updateAndGet(failed -> newSocket()));
        SourceConnector.setReadTimeout(connection, SourceConnector.SILENCE_LIMIT);
        if (!isSameServer(SourceConnector.isMariaDb(connection), Queries.rows(connection, IDENTITY))) {
            throw new SQLException(ANOTHER_SERVER, "08S01");
        }
        register(connection, Objects.requireNonNull(socket.get()));
        return connection;
    }

    private synchronized void register(Connection connection, SourceSocket socket) throws SQLException {
        connections.put(connection, socket);
        address = socket.getInetAddress().getHostAddress();
        if (probed) {
            SourceConnector.setReadTimeout(connection, SourceConnector.READ_TIMEOUT);
        }
    }

    /**
     * A connection for quick statements, whose user ends the session when one times out. As that tells of a silent
     * source, statements on the others may from now on take long. None of them may be running.
     */
    public Connection openForProbes() throws SQLException {
        Connection probes = open();
        List<Connection> others;
        synchronized (this) {
            probed = true;
            others = List.copyOf(connections.keySet());
        }
        for (Connection other : others) {
            SourceConnector.setReadTimeout(other, SourceConnector.READ_TIMEOUT);
        }
        SourceConnector.setReadTimeout(probes, SourceConnector.SILENCE_LIMIT);
        return probes;
    }

    /** A client that has yet to connect. It goes to the address that worked last, as it tries only one of a name's. */
    public BinlogClient binlog() {
        SourceConfig config = connector.config();
        String host;
        synchronized (this) {
            host = Objects.requireNonNullElse(address, config.host());
        }
        return new BinlogClient(this, config, host, config.password().get());
    }

    SourceSocket newSocket() {
        SourceSocket socket = new SourceSocket(connector.config());
        synchronized (this) {
            sockets.removeIf(SourceSocket::isClosed);
            sockets.add(socket);
            if (closed) {
                socket.close();
            }
        }
        return socket;
    }

    /** Takes a new connection's answer to {@link #IDENTITY}. */
    synchronized boolean isSameServer(boolean mariaDb, List<List<String>> variables) {
        String reached = variables.stream()
                .filter(row -> row.get(0).equals("server_uuid") != mariaDb)
                .map(row -> row.get(1))
                .collect(Collectors.joining("/"));
        identity = identity == null ? reached : identity;
        return identity.equals(reached);
    }

    /** Whether an error is the connection's, such as a cut, a kill or a shutdown, rather than one statement's. */
    public static boolean isConnectionFailure(SQLException error) {
        String state = Objects.requireNonNullElse(error.getSQLState(), "08");
        return error.getErrorCode() == 0 || state.startsWith("08") || state.startsWith("28") || state.equals("70100");
    }

    /** MySQL's server UUID, or MariaDB's server id, a slash and its uid. Known once a connection was opened. */
    public synchronized String identity() {
        return Objects.requireNonNull(identity);
    }

    /** Drops a connection without a word to the server, so that it works in the middle of a result, from any thread. */
    public synchronized void close(Connection connection) {
        SourceSocket socket = connections.remove(connection);
        if (socket != null) {
            socket.close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        sockets.forEach(SourceSocket::close);
        connections.clear();
    }
}
