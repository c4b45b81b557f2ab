package dev.sideduck.proxy.forward;

import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.replicator.source.SourceConnector;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The read-only connections over which all clients' lookups go to MySQL. They hold nothing of a client's, so whatever goes
 * wrong with one leaves the query to the copy. Safe for use by many threads.
 */
final class LookupPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LookupPool.class);
    private static final int MOST_CONNECTIONS = 16;
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

    /** After a failure, MySQL is left alone for this many times as long as the failure took. */
    private static final int PAUSE_FACTOR = 10;

    private final SourceConnector connector;

    // All guarded by this.
    private final Deque<LookupConnection> idle = new ArrayDeque<>();
    private int open;
    private boolean connecting;
    private boolean failing;
    private boolean closed;
    private long pausedUntil = System.nanoTime();

    LookupPool(SourceConnector connector) {
        this.connector = connector;
    }

    /** Null if MySQL gave no rows quickly. Without {@code parameters}, the query is sent as text. */
    Outcome.@Nullable LookedUp run(List<String> setUp, byte[] sql, @Nullable List<Parameter> parameters) {
        LookupConnection connection = take(setUp);
        if (connection == null && !startConnecting()) {
            return null;
        }
        long start = System.nanoTime();
        try {
            connection = connection != null ? connection : connect();
            Outcome.LookedUp answer = connection.run(setUp, sql, parameters);
            giveBack(connection);
            return answer;
        } catch (IOException | SQLException | RuntimeException e) {
            pause(connection, e, System.nanoTime() - start);
            return null;
        }
    }

    private synchronized @Nullable LookupConnection take(List<String> setUp) {
        for (Iterator<LookupConnection> each = idle.iterator(); each.hasNext(); ) {
            LookupConnection connection = each.next();
            if (connection.isSetUpAs(setUp)) {
                each.remove();
                return connection;
            }
        }
        return idle.pollLast();
    }

    /** One at a time, so that a server that does not answer holds up one query. */
    private synchronized boolean startConnecting() {
        if (connecting || closed || open == MOST_CONNECTIONS || System.nanoTime() - pausedUntil < 0) {
            return false;
        }
        open++;
        connecting = true;
        return true;
    }

    private LookupConnection connect() throws IOException, SQLException {
        try {
            return new LookupConnection(Backend.open(connector, 0));
        } finally {
            synchronized (this) {
                connecting = false;
            }
        }
    }

    private synchronized void giveBack(LookupConnection connection) {
        idle.push(connection);
        failing = false;
        if (closed) {
            closeIdle();
        }
    }

    private synchronized void pause(@Nullable LookupConnection failed, Exception cause, long nanos) {
        if (!failing) {
            LOG.warn(
                    "The copy answers lookups until MySQL at {} does again: {}",
                    connector,
                    String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
        }
        failing = true;
        pausedUntil = System.nanoTime() + Math.max(SHORTEST_PAUSE, PAUSE_FACTOR * nanos);
        open--;
        if (failed != null) {
            failed.close();
        }
        closeIdle();
    }

    private synchronized void closeIdle() {
        open -= idle.size();
        idle.forEach(LookupConnection::close);
        idle.clear();
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeIdle();
    }
}
