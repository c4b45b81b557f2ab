package dev.sideduck.replicator.lake.files;

import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.store.StoreConnection;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongConsumer;

/** A connection to the copy that threads take turns at, so that they overlap on the network but not in DuckDB's memory. */
public final class SerialStore {
    // Guarded by this.
    private final StoreConnection store;

    public SerialStore(StoreConnection store) {
        this.store = store;
    }

    synchronized long execute(String sql) {
        return store.execute(sql);
    }

    public synchronized long count(String from) {
        return store.count(from);
    }

    synchronized <T> List<T> query(String sql, StoreConnection.RowReader<T> reader, Object... parameters) {
        return store.query(sql, reader, parameters);
    }

    /** False for a table of mostly long rows, which a sort would bring together in memory. */
    synchronized boolean canSort(StoredTable table) {
        return store.tables().canSort(table.storedName());
    }

    /** For more numbers than the heap should hold. */
    synchronized void forEach(String select, LongConsumer action) throws IOException {
        try (Statement statement = store.jdbc().createStatement();
                ResultSet rows = statement.executeQuery(select)) {
            while (rows.next()) {
                action.accept(rows.getLong(1));
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
