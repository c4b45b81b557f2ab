package dev.sideduck.replicator.service;

import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * Measures the memory that DuckDB cannot spill, such as that of lists, medians and concatenated text. DuckDB lets one
 * query take all of it, and a commit that then finds none can end the database.
 */
public final class MemoryGauge {
    private static final long LEAST_RESERVE = 32L << 20;

    private static final String UNSPILLABLE = "SELECT memory_usage_bytes FROM duckdb_memory() WHERE tag = 'ALLOCATOR'";

    private final Database database;
    // Guarded by this.
    private @Nullable StoreConnection store;

    MemoryGauge(Database database) {
        this.database = database;
    }

    /** How many threads can take memory at once. */
    public int threads() {
        return database.threads();
    }

    /** How much queries may take together. The rest is the writer's. */
    public long allowedBytes() {
        long all = database.memoryBytes();
        return all - Math.min(all / 2, Math.max(LEAST_RESERVE, all / 4));
    }

    /** What is left of {@link #allowedBytes}; negative when queries have taken more. */
    public synchronized long freeBytes() {
        try {
            if (store == null || store.isClosed()) {
                store = database.connect();
            }
            // Outside a transaction this would end in a commit, which holds up the freeing of deleted rows.
            store.beginReading();
            long used = store.query(UNSPILLABLE, row -> row.getLong(1)).get(0);
            store.rollback();
            return allowedBytes() - used;
        } catch (StoreException e) {
            if (store != null) {
                store.close();
            }
            return e.isPassing() ? -1 : allowedBytes();
        }
    }
}
