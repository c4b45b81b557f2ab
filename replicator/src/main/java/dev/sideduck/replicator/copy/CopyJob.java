package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One attempt at filling a staging table, shared by the threads that work on it. */
public final class CopyJob {
    private final long id;
    private final TableSchema schema;
    private final StoredTable staging;
    private final boolean exact;
    private final long estimatedRows;
    private final AtomicLong copiedRows = new AtomicLong();
    private volatile boolean abandoned;
    private volatile @Nullable Throwable failure;

    CopyJob(long id, TableSchema schema, StoredTable staging, boolean exact, long estimatedRows) {
        this.id = id;
        this.schema = schema;
        this.staging = staging;
        this.exact = exact;
        this.estimatedRows = estimatedRows;
    }

    public TableName table() {
        return schema.name();
    }

    public long copiedRows() {
        return copiedRows.get();
    }

    /** The source's estimate, unless the copy has already passed it. */
    public long estimatedRows() {
        return Math.max(estimatedRows, copiedRows());
    }

    long id() {
        return id;
    }

    TableSchema schema() {
        return schema;
    }

    StoredTable staging() {
        return staging;
    }

    boolean isExact() {
        return exact;
    }

    void copied(long rows) {
        copiedRows.addAndGet(rows);
    }

    void forgetCopied() {
        copiedRows.set(0);
    }

    void abandon() {
        abandoned = true;
    }

    /** Ends the job with its first failure. What follows from abandoning it is none. */
    synchronized void fail(@Nullable Throwable cause) {
        if (cause != null && !abandoned) {
            failure = cause instanceof CompletionException ? cause.getCause() : cause;
            abandoned = true;
        }
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    void checkWanted() {
        if (abandoned || Thread.currentThread().isInterrupted()) {
            throw new CancellationException();
        }
    }
}
