package dev.sideduck.replicator.view;

import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/** A client's connection to the store. */
public final class Reader implements ReplicaReader {
    private final StoreConnection store;
    private final Publisher publisher;
    private final Runnable onFailure;

    public Reader(StoreConnection store, Publisher publisher, Runnable onFailure) {
        this.store = store;
        this.publisher = publisher;
        this.onFailure = onFailure;
        store.execute("SET streaming_buffer_size = '2MB'");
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
    public boolean usable() {
        return !store.isClosed();
    }

    @Override
    public void close() {
        store.close();
    }
}
