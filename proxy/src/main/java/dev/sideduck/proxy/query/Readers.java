package dev.sideduck.proxy.query;

import dev.sideduck.proxy.sql.Translator;
import dev.sideduck.replicator.Replica;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaView;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool of DuckDB connections, each lent out inside a read-only transaction. */
final class Readers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Readers.class);
    private static final int MOST_OPEN = 1024;

    private final Replica replica;
    private final Deque<ReplicaReader> idle = new ConcurrentLinkedDeque<>();
    private final AtomicInteger open = new AtomicInteger();
    private final int mostIdle;

    /** A connection and the snapshot that it reads. */
    final class Lease implements AutoCloseable {
        private final ReplicaReader reader;
        private final ReplicaView view;

        private Lease(ReplicaReader reader, ReplicaView view) {
            this.reader = reader;
            this.view = view;
        }

        DuckDBConnection connection() {
            return reader.connection();
        }

        ReplicaView view() {
            return view;
        }

        @Override
        public void close() {
            try {
                reader.end();
                if (reader.usable() && idle.size() < mostIdle) {
                    idle.push(reader);
                    return;
                }
            } catch (SQLException e) {
                LOG.debug("A reader could not end its transaction", e);
            }
            discard(reader);
        }
    }

    Readers(Replica replica, int mostIdle) {
        this.replica = replica;
        this.mostIdle = mostIdle;
    }

    Lease lease() {
        ReplicaReader reader = take();
        try {
            return new Lease(reader, reader.begin());
        } catch (SQLException e) {
            discard(reader);
            throw Failures.unavailable(e);
        }
    }

    private ReplicaReader take() {
        for (ReplicaReader reader = idle.poll(); reader != null; reader = idle.poll()) {
            if (reader.usable()) {
                return reader;
            }
            discard(reader);
        }
        if (open.get() >= MOST_OPEN) {
            throw Failures.busy("results and transactions are open");
        }
        try {
            ReplicaReader reader = replica.openReader();
            open.incrementAndGet();
            try {
                Translator.install(reader.connection());
            } catch (SQLException e) {
                discard(reader);
                throw e;
            }
            return reader;
        } catch (SQLException e) {
            throw Failures.unavailable(e);
        }
    }

    private void discard(ReplicaReader reader) {
        open.decrementAndGet();
        try {
            reader.close();
        } catch (SQLException e) {
            LOG.debug("A reader could not be closed", e);
        }
    }

    @Override
    public void close() {
        for (ReplicaReader reader = idle.poll(); reader != null; reader = idle.poll()) {
            discard(reader);
        }
    }
}
