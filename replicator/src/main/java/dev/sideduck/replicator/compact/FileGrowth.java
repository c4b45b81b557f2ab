package dev.sideduck.replicator.compact;

import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks old snapshots to end before they take the file to three times its data. DuckDB frees no deleted row of any table
 * while a snapshot is older than the last commit.
 */
public final class FileGrowth {
    private static final Logger log = LoggerFactory.getLogger(FileGrowth.class);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    // The writer waits for younger ones.
    private static final long OLD_NANOS = TimeUnit.SECONDS.toNanos(1);
    // A rewrite takes 2.5 times, and the file grows by a step between two measurements.
    private static final double MOST_TIMES = 2.8;
    private static final int STEPS = 16;
    private static final long LEAST_STEP_BYTES = 4L << 20;
    private static final long HARMLESS_BYTES = 64L << 20;

    private final Database database;

    public FileGrowth(Database database) {
        this.database = database;
    }

    /** Runs until it is interrupted. */
    public void run() throws InterruptedException {
        long accepted = database.fileBytes();
        while (true) {
            TimeUnit.NANOSECONDS.sleep(PAUSE_NANOS);
            long old = System.nanoTime() - OLD_NANOS;
            long size = database.fileBytes();
            if (!database.hasSnapshotFrom(old)) {
                accepted = size;
            } else if (size >= HARMLESS_BYTES && size - accepted >= Math.max(LEAST_STEP_BYTES, accepted / STEPS)) {
                accepted = size;
                if (isMostlyDead() && database.askSnapshotsToEnd(old)) {
                    log.warn(
                            "Ending the oldest transactions and queries, as they keep deleted rows in a file of {} MiB",
                            size >> 20);
                }
            }
        }
    }

    private boolean isMostlyDead() {
        try (StoreConnection store = database.connect().transactional()) {
            FileSpace space = FileSpace.measure(store);
            return space.usedBytes() >= MOST_TIMES * space.liveBytes()
                    && space.usedBytes() - space.liveBytes() >= HARMLESS_BYTES;
        } catch (StoreException e) {
            log.debug("Measuring the file failed ({})", e.fault());
            return false;
        }
    }
}
