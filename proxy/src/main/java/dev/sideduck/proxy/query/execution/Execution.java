package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaView;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One query's hold on DuckDB, from its arrival to its last row. It reads ahead, so that a small result gives back its
 * snapshot before the client sees a row.
 */
public final class Execution implements Watchdog.Watched, Batches {
    static final long READ_AHEAD_BYTES = 1 << 20;
    private static final long DETACHED_BYTES = 32 << 20;
    // A query this young is likely to end by itself.
    private static final long HARMLESS_NANOS = 100_000_000;

    private final SharedResources shared;
    private final Cancellation cancellation;
    private final Dialect dialect;
    private final Duration timeout;
    private final long arrival = System.nanoTime();

    // Guards the fields below that are not volatile, once rows stream and the watchdog may end them. Until then only
    // the
    // query's own thread uses them.
    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<ArrowRecordBatch> ready = new ArrayDeque<>();
    private volatile Readers.@Nullable Lease lease;
    private @Nullable ClientTransaction transaction;
    private @Nullable DuckDbCursor cursor;
    private @Nullable Schema schema;
    private @Nullable QueryException failure;

    private boolean admitted;
    private volatile boolean leftBehind;
    private volatile boolean streaming;
    private volatile long usedAt;
    private volatile boolean running;
    private volatile long runningSince;

    public Execution(SharedResources shared, QueryOptions options, Cancellation cancellation) {
        this.shared = shared;
        this.cancellation = cancellation;
        this.dialect = options.dialect();
        Duration longest = shared.limits().timeout();
        Duration asked = options.timeout();
        this.timeout = asked == null || asked.compareTo(longest) > 0 ? longest : asked;
        shared.watchdog().watch(this);
    }

    public long arrival() {
        return arrival;
    }

    public Duration timeLeft() {
        return timeout.minusNanos(System.nanoTime() - arrival);
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /** Waits for a slot. A full queue refuses new queries, but not one that has had a slot before. */
    void takeSlot() {
        shared.slots().take(cancellation, !admitted);
        admitted = true;
    }

    void awaitWriter() {
        if (shared.writerPriority().isClaimed()) {
            cancellation.await(() -> {
                shared.writerPriority().awaitRelease();
                return true;
            });
        }
    }

    /** Takes a snapshot of its own. */
    public ReplicaView begin() {
        lease = shared.readers().lease();
        return lease.view();
    }

    /** Uses the transaction's snapshot. */
    public ReplicaView join(ClientTransaction owner, Plan plan, boolean fresh) {
        lease = owner.lend(this, plan.tables(), fresh);
        transaction = owner;
        return Objects.requireNonNull(owner.view());
    }

    /** Runs the query up to its first rows. The caller holds a slot. {@code planner} made the plan from the catalog. */
    public void start(Plan plan, Catalog catalog, Function<Catalog, Plan> planner) {
        Readers.Lease snapshot = Objects.requireNonNull(lease);
        lock.lock();
        try {
            Plan whole = snapshot.withPending(plan, catalog, planner);
            cancellation.arm(snapshot::interrupt);
            startRunning();
            cursor = DuckDbCursor.open(snapshot.connectionFor(whole), whole, shared.allocator());
            schema = cursor.schema();
            fetch(READ_AHEAD_BYTES);
        } catch (QueryException e) {
            release(true);
            throw e;
        } catch (SQLException e) {
            release(true);
            cancellation.check();
            throw DuckDbCursor.hidesCause(e) ? causeOf(plan, catalog, planner, e) : Failures.fromDuckDb(e, dialect);
        } finally {
            cancellation.disarm();
            shared.guard().leave(cancellation);
            lock.unlock();
        }
        cancellation.check();
    }

    private QueryException causeOf(Plan plan, Catalog catalog, Function<Catalog, Plan> planner, SQLException hidden) {
        shared.watchdog().watch(this);
        awaitWriter();
        startRunning();
        try (Readers.Lease again = shared.readers().lease()) {
            Plan whole = again.withPending(plan, catalog, planner);
            cancellation.arm(again::interrupt);
            try {
                DuckDbCursor.failAgain(again.connectionFor(whole), whole);
            } finally {
                cancellation.disarm();
            }
        } catch (SQLException e) {
            cancellation.check();
            return Failures.fromDuckDb(e, dialect);
        } finally {
            running = false;
        }
        return new QueryException(
                ErrorCode.BUSY, "The query failed for a passing reason, such as memory; try again", hidden);
    }

    private void startRunning() {
        runningSince = System.nanoTime();
        running = true;
        shared.guard().enter(cancellation);
    }

    /** Gives back all that a failed start took, so that there can be another. */
    void reset() {
        lock.lock();
        try {
            release(true);
            dropRows();
            shared.watchdog().watch(this);
        } finally {
            lock.unlock();
        }
    }

    /** Reads at least one batch, and until it has this many bytes or the last row. */
    private void fetch(long bytes) throws SQLException {
        DuckDbCursor rows = Objects.requireNonNull(cursor);
        for (long read = 0; read <= bytes; ) {
            cancellation.check();
            ArrowRecordBatch batch = rows.next();
            if (batch == null) {
                release(false);
                // DuckDB can report an interrupted stream as a finished one.
                cancellation.check();
                return;
            }
            ready.add(batch);
            long size = batch.computeBodyLength() + batch.getLength();
            read += size;
            if (isMemoryShort(size)) {
                if (size > READ_AHEAD_BYTES) {
                    throw Failures.outOfMemory(null);
                }
                break;
            }
        }
        usedAt = System.nanoTime();
        streaming = true;
    }

    /** A batch's size is known only once it is in memory, so the query's own last two batches are not counted. */
    private boolean isMemoryShort(long batchBytes) {
        return shared.allocator().getAllocatedMemory() - 2 * batchBytes
                > shared.limits().resultBytes();
    }

    private void fetchMore(long bytes) {
        try {
            takeSlot();
            try {
                cancellation.arm(Objects.requireNonNull(lease)::interrupt);
                shared.guard().enter(cancellation);
                fetch(bytes);
            } finally {
                cancellation.disarm();
                shared.slots().release();
            }
        } catch (SQLException e) {
            abort(Objects.requireNonNullElseGet(cancellation.reason(), () -> Failures.fromDuckDb(e, dialect)));
        } catch (RuntimeException e) {
            abort(Failures.of(e));
        } finally {
            shared.guard().leave(cancellation);
        }
    }

    /** All the rows, if the first read reached the end. */
    @Nullable
    public Collection<ArrowRecordBatch> wholeResult() {
        lock.lock();
        try {
            return cursor == null && failure == null ? ready : null;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public Schema schema() {
        return Objects.requireNonNull(schema);
    }

    @Override
    public @Nullable ArrowRecordBatch next() {
        lock.lock();
        try {
            if (ready.isEmpty() && cursor != null) {
                // While others wait for a slot, read ahead, so as to need one less often.
                fetchMore(shared.slots().waiting() > 0 ? READ_AHEAD_BYTES : 0);
            }
            if (failure != null) {
                throw failure;
            }
            cancellation.check();
            usedAt = System.nanoTime();
            return ready.poll();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void keepAlive() {
        usedAt = System.nanoTime();
    }

    /** Gives back the connection, keeping the remaining rows in memory if they fit. */
    void detach() {
        lock.lock();
        try {
            if (cursor != null) {
                fetchMore(DETACHED_BYTES);
            }
            if (cursor != null) {
                failure = new QueryException(
                        ErrorCode.INTERRUPTED,
                        "Another query in the transaction ended this cursor, which had over 32 MiB left to read");
                release(false);
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void inspect(long now) {
        QueryException reason = cancellation.reason();
        if (reason == null && now - arrival > timeout.toNanos()) {
            reason = new QueryException(
                    ErrorCode.TIMED_OUT, "Query execution was interrupted, maximum statement execution time exceeded");
        }
        if (reason == null
                && running
                && now - runningSince > HARMLESS_NANOS
                && shared.writerPriority().isClaimed()) {
            reason = Failures.gaveWay();
        }
        Readers.Lease held = lease;
        if (reason == null && held != null && held.holdsTooMuchSpace()) {
            reason = Failures.snapshotTooOld();
        }
        if (reason != null) {
            cancellation.cancel(reason);
        }
        if (streaming && lock.tryLock()) {
            try {
                Duration patience = shared.limits().idleTimeout();
                if (reason == null && now - usedAt > patience.toNanos()) {
                    reason = new QueryException(
                            ErrorCode.TIMED_OUT,
                            "The result was dropped: the client read none of it for " + patience.toSeconds() + " s");
                }
                if (reason != null && cursor != null) {
                    abort(reason);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private void abort(QueryException reason) {
        failure = reason;
        release(true);
        dropRows();
    }

    private void dropRows() {
        ready.forEach(ArrowRecordBatch::close);
        ready.clear();
    }

    /** Gives back the cursor and the snapshot. If no cursor was opened, the timeout still applies. */
    private void release(boolean aborted) {
        cancellation.disarm();
        if (cursor != null) {
            cursor.close();
            cursor = null;
            shared.watchdog().forget(this);
        }

        if (lease != null) {
            lease.queryEnded();
        }
        if (transaction != null) {
            transaction.giveBack(aborted || cancellation.reason() != null);
        } else if (lease != null) {
            lease.close();
        }
        transaction = null;
        lease = null;
        streaming = false;
        running = false;
    }

    /** Leaves the closing to work that is still in DuckDB. */
    void closeAfter(CompletableFuture<?> work) {
        leftBehind = true;
        var unused = work.whenComplete((result, failed) -> closeNow());
    }

    @Override
    public void close() {
        if (!leftBehind) {
            closeNow();
        }
    }

    private void closeNow() {
        lock.lock();
        try {
            release(false);
            dropRows();
            shared.watchdog().forget(this);
        } finally {
            lock.unlock();
        }
    }
}
