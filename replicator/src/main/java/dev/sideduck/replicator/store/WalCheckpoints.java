package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides when DuckDB checkpoints, which moves its WAL into the file. That rewrites much of each table that changed, so at DuckDB's fixed
 * threshold it takes most of the time of a catch-up. And it frees the space of deleted rows only if every snapshot is
 * as new as the last commit, which beside busy readers does not happen by itself.
 *
 * <p>For the writer, between its transactions.
 */
public final class WalCheckpoints {
    private static final long LEAST_BYTES = 4L << 20;
    private static final long LOWEST_CEILING = 16L << 20;
    private static final long HIGHEST_CEILING = 256L << 20;
    private static final long BYTES_PER_MERGED_GROUP = 32 << 20;
    private static final int LEAST_MERGED_GROUPS = 5;
    private static final int MOST_MERGED_GROUPS = 100;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long BETWEEN_WAITS = 10 * SECOND;

    private final StoreConnection store;
    private final Database database;
    private long usedAfterVacuum = -1;
    private long used;
    private boolean written;
    private long committedAt = System.nanoTime();
    private long lookedAt = committedAt;
    private long waitedAt = committedAt - BETWEEN_WAITS;
    private volatile boolean due;
    private volatile long dueSince;

    public WalCheckpoints(StoreConnection store, Database database) {
        this.store = store;
        this.database = database;
    }

    /** The size at which any commit checkpoints. Rows in the WAL are also held in memory. */
    static long ceiling(long memoryBytes) {
        return Math.max(LOWEST_CEILING, Math.min(HIGHEST_CEILING, memoryBytes / 8));
    }

    /** For how long readers have kept space from being freed. Safe from any thread. */
    public Duration heldUp() {
        return due ? Duration.ofNanos(System.nanoTime() - dueSince) : Duration.ZERO;
    }

    /** Runs a checkpoint that is due, if the last old snapshot has ended since the last commit. */
    public void beforeWriting() {
        if (due && !store.inTransaction() && !hasOldSnapshot()) {
            checkpointAndVacuum();
        }
    }

    public void committed() {
        written = true;
        committedAt = System.nanoTime();
    }

    /** Checkpoints if that is due. When {@code behind}, the file may grow further first, and the log to its ceiling. */
    public void afterPublishing(boolean behind) {
        if (!written || store.inTransaction() || System.nanoTime() - lookedAt < SECOND) {
            return;
        }
        used = usedBytes();
        usedAfterVacuum = usedAfterVacuum < 0 ? used : Math.min(usedAfterVacuum, used);
        long log = behind ? 0 : database.walBytes();
        long allowed = Math.max(LEAST_BYTES, usedAfterVacuum / (behind ? 2 : 16));
        long growth = used - usedAfterVacuum + log;
        dueSince = due ? dueSince : System.nanoTime();
        // Long readers seldom leave a moment without an old snapshot, so beside them a checkpoint is due earlier.
        due = growth >= (database.hasSnapshotFrom(System.nanoTime() - SECOND) ? allowed / 4 : allowed);
        written = behind;
        if (due && outwaitOldSnapshots()) {
            checkpointAndVacuum();
        } else if (log >= allowed) {
            checkpoint();
        }
        lookedAt = System.nanoTime();
    }

    private boolean hasOldSnapshot() {
        return database.hasSnapshotFrom(committedAt);
    }

    /** Holds commits back for up to a second, now and then, if the snapshots are young and so likely to end. */
    private boolean outwaitOldSnapshots() {
        long start = System.nanoTime();
        if (hasOldSnapshot() && start - waitedAt >= BETWEEN_WAITS && !database.hasSnapshotFrom(start - SECOND)) {
            while (hasOldSnapshot() && System.nanoTime() - start < SECOND) {
                LockSupport.parkNanos(SECOND / 1000);
            }
            waitedAt = hasOldSnapshot() ? start : waitedAt;
        }
        return !hasOldSnapshot();
    }

    // Merged row groups are written before the old ones are freed, so merging all at once would double the file.
    private void checkpointAndVacuum() {
        if (database.walBytes() == 0) {
            // DuckDB would do nothing.
            return;
        }
        long groups = Math.min(MOST_MERGED_GROUPS, LEAST_MERGED_GROUPS + used / BYTES_PER_MERGED_GROUP);
        // Despite its name, this counts the row groups that are merged in each table.
        store.execute("SET GLOBAL max_vacuum_tasks = " + groups);
        store.rollback();
        if (checkpoint()) {
            usedAfterVacuum = usedBytes();
        }
        due = false;
    }

    private boolean checkpoint() {
        try {
            store.executeAlone("CHECKPOINT");
            return true;
        } catch (StoreException e) {
            if (!String.valueOf(e.getMessage()).contains("Cannot CHECKPOINT")) {
                throw e;
            }
            written = true;
            return false;
        }
    }

    // To DuckDB even the commit of a query makes every snapshot an old one.
    private long usedBytes() {
        long bytes = store.query(
                        "SELECT used_blocks * block_size FROM pragma_database_size() WHERE database_name = ?",
                        row -> row.getLong(1),
                        DuckSql.DATABASE)
                .get(0);
        store.rollback();
        return bytes;
    }
}
