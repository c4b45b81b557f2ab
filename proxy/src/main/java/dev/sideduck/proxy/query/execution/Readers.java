package dev.sideduck.proxy.query.execution;

import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.sql.expr.QueryResources;
import dev.sideduck.proxy.sql.query.Translator;
import dev.sideduck.proxy.temporary.TemporaryRows;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.service.Replica;
import java.sql.SQLException;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool of DuckDB connections, each lent out inside a read-only transaction. */
public final class Readers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Readers.class);
    private static final int MOST_OPEN = 1024;

    private final Replica replica;
    private final Deque<Pooled> idle = new ConcurrentLinkedDeque<>();
    private final AtomicInteger open = new AtomicInteger();
    private final int mostIdle;

    private record Pooled(ReplicaReader reader, QueryResources resources) {}

    /** A connection and the snapshot that it reads. */
    public final class Lease implements AutoCloseable {
        private final Pooled pooled;
        private final ReplicaView view;

        private final Set<TemporaryRows> loaded = new HashSet<>();

        private Lease(Pooled pooled, ReplicaView view) {
            this.pooled = pooled;
            this.view = view;
        }

        public DuckDBConnection connection() {
            return pooled.reader().connection();
        }

        /** The connection, holding the temporary tables that the plan reads and no others. */
        DuckDBConnection connectionFor(Plan plan) throws SQLException {
            for (TemporaryRows rows : List.copyOf(loaded)) {
                if (!plan.temporary().contains(rows)) {
                    loaded.remove(rows);
                    try (java.sql.Statement statement = connection().createStatement()) {
                        statement.execute("DROP TABLE " + rows.table().sqlName());
                    }
                }
            }
            for (TemporaryRows rows : plan.temporary()) {
                if (loaded.add(rows)) {
                    rows.load(connection());
                }
            }
            return connection();
        }

        /** The plan, or if its tables have pending changes in this snapshot, one that merges them in. */
        Plan withPending(Plan plan, Catalog catalog, Function<Catalog, Plan> planner) throws SQLException {
            Catalog merged = pooled.reader().withPending(catalog, plan.tables());
            return merged.version() == catalog.version() ? plan : planner.apply(merged);
        }

        public ReplicaView view() {
            return view;
        }

        /** Stops the query in DuckDB and in the Java functions that it calls. Does not block. */
        public void interrupt() {
            pooled.resources().interrupt();
            Interrupts.send(connection());
        }

        boolean holdsTooMuchSpace() {
            return pooled.reader().holdsTooMuchSpace();
        }

        void queryEnded() {
            pooled.resources().reset();
        }

        @Override
        public void close() {
            queryEnded();
            try {
                pooled.reader().end();
                if (pooled.reader().usable() && idle.size() < mostIdle) {
                    idle.push(pooled);
                    return;
                }
            } catch (SQLException e) {
                LOG.debug("A reader could not end its transaction", e);
            }
            discard(pooled);
        }
    }

    Readers(Replica replica, int mostIdle) {
        this.replica = replica;
        this.mostIdle = mostIdle;
    }

    public Lease lease() {
        Pooled pooled = take();
        try {
            return new Lease(pooled, pooled.reader().begin(table -> false));
        } catch (SQLException e) {
            discard(pooled);
            throw Failures.unavailable(e);
        }
    }

    private Pooled take() {
        for (Pooled pooled = idle.poll(); pooled != null; pooled = idle.poll()) {
            if (pooled.reader().usable()) {
                return pooled;
            }
            discard(pooled);
        }
        if (open.get() >= MOST_OPEN) {
            throw Failures.busy("results and transactions are open");
        }
        try {
            ReplicaReader reader = replica.openReader();
            open.incrementAndGet();
            try {
                Translator.install(reader.connection());
                return new Pooled(reader, QueryResources.attach(reader.connection()));
            } catch (SQLException e) {
                discard(reader);
                throw e;
            }
        } catch (SQLException e) {
            throw Failures.unavailable(e);
        }
    }

    private void discard(Pooled pooled) {
        pooled.resources().close();
        discard(pooled.reader());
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
        for (Pooled pooled = idle.poll(); pooled != null; pooled = idle.poll()) {
            discard(pooled);
        }
    }
}
