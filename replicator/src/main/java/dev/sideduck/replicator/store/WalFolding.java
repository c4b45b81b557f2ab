package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import java.util.concurrent.TimeUnit;

/**
 * Decides when DuckDB folds its log into the file and frees the space of deleted rows. That rewrites much of each table
 * that changed, so left to DuckDB's fixed threshold it takes most of the time of a catch-up.
 */
public final class WalFolding {
    private static final long LEAST_BYTES = 16L << 20;
    private static final long MOST_BYTES = 256L << 20;
    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final StoreConnection store;
    private final Database database;
    private long usedAfterFolding = -1;
    private long lookedAt = System.nanoTime();
    private boolean written;

    public WalFolding(StoreConnection store, Database database) {
        this.store = store;
        this.database = database;
    }

    /** The size at which any commit folds the log. Rows in the log are also held in memory. */
    static long ceiling(long memoryBytes) {
        return Math.max(LEAST_BYTES, Math.min(MOST_BYTES, memoryBytes / 8));
    }

    public void written() {
        written = true;
    }

    /**
     * For the writer, between transactions. The fold is left to a commit, as DuckDB then skips it while it is not safe.
     *
     * @param behind if so, the file may grow further first, and the log to its ceiling
     * @param write makes a small change
     */
    public void foldIfDue(boolean behind, Runnable write) {
        if (written && System.nanoTime() - lookedAt >= LOOK_NANOS) {
            // Outside a transaction, the commit runs on this thread, and DuckDB's own are free to help it.
            store.autoCommitted(() -> written = isDue(behind) ? !fold(write) : behind);
            lookedAt = System.nanoTime();
        }
    }

    private boolean isDue(boolean behind) {
        long used = usedBytes();
        usedAfterFolding = usedAfterFolding < 0 ? used : Math.min(usedAfterFolding, used);
        long growth = used - usedAfterFolding + (behind ? 0 : database.walBytes());
        return growth >= Math.max(LEAST_BYTES, usedAfterFolding / (behind ? 2 : 8));
    }

    private boolean fold(Runnable write) {
        long before = database.walBytes();
        setThreshold(1);
        try {
            write.run();
        } finally {
            setThreshold(ceiling(database.memoryBytes()));
        }
        boolean folded = database.walBytes() <= before;
        if (folded) {
            usedAfterFolding = usedBytes();
        }
        return folded;
    }

    private void setThreshold(long bytes) {
        store.execute("SET GLOBAL checkpoint_threshold = '" + bytes + "B'");
    }

    private long usedBytes() {
        return store.query(
                        "SELECT used_blocks * block_size FROM pragma_database_size() WHERE database_name = ?",
                        row -> row.getLong(1),
                        DuckSql.DATABASE)
                .get(0);
    }
}
