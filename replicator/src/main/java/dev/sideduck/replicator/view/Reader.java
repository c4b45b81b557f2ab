package dev.sideduck.replicator.view;

import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/** A client's connection to the store. */
public final class Reader implements ReplicaReader {
    private final StoreConnection store;
    private final Publisher publisher;
    private final Runnable onFailure;

    public Reader(Database database, Publisher publisher, Runnable onFailure) {
        this.store = database.connect();
        this.publisher = publisher;
        this.onFailure = onFailure;
        try {
            store.execute("SET streaming_buffer_size = '2MB'");
            // Sorts and joins spill before they have taken what the writer needs.
            store.execute("SET SESSION operator_memory_limit = '" + database.memoryBytes() / 4 * 3 + "B'");
        } catch (StoreException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public DuckDBConnection connection() {
        return store.jdbc();
    }

    @Override
    public ReplicaView begin() throws SQLException {
        try {
            return publisher.pin(store::beginReading);
        } catch (StoreException e) {
            onFailure.run();
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public void end() throws SQLException {
        try {
            store.rollback();
        } catch (StoreException e) {
            onFailure.run();
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public boolean holdsTooMuchSpace() {
        return store.isAskedToEnd();
    }

    @Override
    public boolean usable() {
        return !store.isClosed();
    }

    @Override
    public void close() {
        store.close();
    }
}
