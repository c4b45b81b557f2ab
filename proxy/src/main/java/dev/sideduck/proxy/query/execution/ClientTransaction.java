package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.query.request.QueryLimits;
import dev.sideduck.replicator.ReplicaView;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A client's transaction: all its queries see the copy as the first one did. It costs nothing until a query reads a
 * table.
 *
 * <p>DuckDB's snapshot is given up after an error, when it has been idle or open too long, and when it keeps too many deleted
 * rows in the file. The transaction then goes on for as long as the tables it reads have not changed.
 */
public final class ClientTransaction implements AutoCloseable {
    // All that changes is guarded by this, since the watchdog expires snapshots.
    private final Readers readers;
    private final Watchdog watchdog;
    private final Watchdog.Watched expiry = this::expire;
    private final QueryLimits limits;
    private @Nullable ReplicaView view;
    private Readers.@Nullable Lease lease;
    private @Nullable Execution user;
    private final Set<TableName> read = new HashSet<>();
    private OptionalLong lastWrite = OptionalLong.empty();
    private boolean fresh;
    private boolean closed;
    private long pinnedAt;
    private long usedAt;

    public ClientTransaction(Readers readers, Watchdog watchdog, QueryLimits limits) {
        this.readers = readers;
        this.watchdog = watchdog;
        this.limits = limits;
    }

    /** Takes the snapshot now, as START TRANSACTION WITH CONSISTENT SNAPSHOT does. Blocks briefly. */
    public synchronized void pin(boolean waitedForFresh) {
        fresh = waitedForFresh;
        current();
    }

    /** The last write that the snapshot must hold: the latest one until it is taken, and the same ever after. */
    public synchronized OptionalLong mustHold(OptionalLong latestWrite) {
        if (view == null) {
            lastWrite = latestWrite;
        }
        return lastWrite;
    }

    public synchronized boolean hasRead() {
        return !read.isEmpty();
    }

    public synchronized void noteRead(Set<TableName> tables) {
        read.addAll(tables);
    }

    /** The tables that its queries have read, and these. */
    public synchronized Set<TableName> readWith(Set<TableName> tables) {
        Set<TableName> all = new HashSet<>(read);
        all.addAll(tables);
        return all;
    }

    /** Null until the snapshot is taken. */
    public synchronized @Nullable ReplicaView view() {
        return view;
    }

    /** Whether a query that wants fresh data must wait for it, which only the first can. */
    public synchronized boolean canWaitForFresh() {
        if (view != null && !fresh) {
            throw new QueryException(
                    ErrorCode.TOO_STALE,
                    "This transaction already reads an older snapshot; ask for fresh data in its first query");
        }
        return view == null;
    }

    /** A connection streams one result at a time, so an open cursor first moves its remaining rows to memory. */
    public void detachOpenCursor() {
        Execution open;
        synchronized (this) {
            open = user;
        }
        if (open != null) {
            open.detach();
        }
    }

    /** Lends the snapshot until {@link #giveBack}. */
    synchronized Readers.Lease lend(Execution execution, Set<TableName> tables, boolean waitedForFresh) {
        if (view == null) {
            fresh = waitedForFresh;
        }
        Readers.Lease lent = current();
        for (TableName table : tables) {
            if (view != null && view.version(table) != lent.view().version(table)) {
                throw new QueryException(
                        ErrorCode.SNAPSHOT_LOST,
                        "The transaction lost its snapshot after an error, a long wait or many changes, and table '"
                                + table
                                + "' has changed since; start a new transaction, and commit as soon as it has read its rows");
            }
        }
        user = execution;
        return lent;
    }

    private Readers.Lease current() {
        if (lease == null) {
            lease = readers.lease();
            pinnedAt = System.nanoTime();
            usedAt = pinnedAt;
            view = view == null ? lease.view() : view;
            watchdog.watch(expiry);
        }
        return lease;
    }

    /** DuckDB aborts its transaction when a query in it fails or is interrupted. */
    synchronized void giveBack(boolean aborted) {
        user = null;
        usedAt = System.nanoTime();
        if (aborted || closed) {
            release();
        }
    }

    private synchronized void expire(long now) {
        if (user == null
                && ((lease != null && lease.holdsTooMuchSpace())
                        || now - usedAt > limits.idleTimeout().toNanos()
                        || now - pinnedAt > limits.timeout().toNanos())) {
            release();
        }
    }

    private void release() {
        if (lease != null) {
            watchdog.forget(expiry);
            lease.close();
            lease = null;
        }
    }

    /** Blocks briefly. A cursor that is still open keeps the snapshot until it is closed. */
    @Override
    public synchronized void close() {
        closed = true;
        if (user == null) {
            release();
        }
    }
}
