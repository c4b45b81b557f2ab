package dev.sideduck.proxy.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.result.ResultFormat;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.replicator.Replica;
import dev.sideduck.replicator.ReplicaView;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries from the copy. Calls that block belong on {@link #workers}, never on an event loop. Every failure is a
 * {@link QueryException}.
 */
public final class QueryService implements AutoCloseable {
    /** Threads beyond the queue, for queries that wait for a client or for fresh data. */
    private static final int WAITING_THREADS = 512;

    private static final int SMALL_RESULT_BYTES = 128 << 10;
    private static final int MOST_RESTARTS = 6;
    private static final int MOST_SLOW_RESTARTS = 2;
    // A query that ran longer than this before memory ran out is taken to be the one that filled it.
    private static final long QUICK_FAILURE_NANOS = 100_000_000;

    private final Replica replica;
    private final QueryListener listener;
    private final Engine engine;
    private final Workers workers;
    private final Planner planner;
    private final @Nullable ResultCache results;

    public QueryService(Replica replica, QueryLimits limits, SystemTables systemTables, QueryListener listener) {
        this.replica = replica;
        this.listener = listener;
        this.engine = new Engine(
                new Readers(replica, 2 * limits.concurrency()),
                new Turns(limits.concurrency(), limits.queue()),
                new Watchdog(),
                new RootAllocator(),
                new MemoryGuard(replica.memory()),
                replica.rightOfWay(),
                limits);
        this.workers = new Workers(limits.concurrency() + limits.queue() + WAITING_THREADS);
        long planBytes = limits.cacheBytes() / 4;
        this.planner = new Planner(engine.readers(), systemTables, planBytes);
        this.results = planBytes == 0 ? null : new ResultCache(limits.cacheBytes() - planBytes);
    }

    /** Runs tasks at once. {@code execute} throws {@link ErrorCode#BUSY} when there is no thread to spare. */
    public Executor workers() {
        return workers;
    }

    public QueryLimits limits() {
        return engine.limits();
    }

    public int queued() {
        return engine.turns().waiting();
    }

    /** Does not block. */
    public Transaction begin() {
        return new Transaction(engine.readers(), engine.watchdog(), engine.limits());
    }

    /**
     * The answer to a query outside a transaction, if it is at hand, and otherwise null. It neither blocks nor throws, and
     * nor does the result, which is small enough to send without back-pressure.
     */
    public @Nullable QueryResult cached(QueryRequest request) {
        if (results == null) {
            return null;
        }
        long arrival = System.nanoTime();
        ReplicaView view = replica.latest();
        ResultCache.Entry entry = results.find(PlanKey.of(request, view.catalog()), view);
        try {
            return entry == null || entry.rows().weight() > SMALL_RESULT_BYTES || request.wantsFresh()
                    ? null
                    : stored(request, entry, view, arrival);
        } catch (QueryException tooStale) {
            return null;
        }
    }

    /** Runs a query up to its first rows. Blocks. */
    public QueryResult open(QueryRequest request, @Nullable Transaction transaction, Cancellation cancellation) {
        Execution execution = new Execution(engine, request.options(), cancellation);
        try {
            return transaction == null ? openAlone(request, execution) : openIn(transaction, request, execution);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            execution.close();
            QueryException failure = Failures.of(e);
            report(request, failure.code(), false, execution.arrival());
            throw failure;
        }
    }

    /** Checks a statement and finds its columns without running it. The request's parameters are ignored. Blocks. */
    public Description describe(QueryRequest request, Cancellation cancellation) {
        try (Execution execution = new Execution(engine, request.options(), cancellation)) {
            return inTurn(
                    execution, () -> planner.describe(request, replica.latest().catalog(), cancellation));
        }
    }

    /** What DuckDB would run for a query, and its plan for that as text. Blocks. */
    public Explanation explain(QueryRequest request, Cancellation cancellation) {
        try (Execution execution = new Execution(engine, request.options(), cancellation)) {
            return inTurn(execution, () -> {
                try (Readers.Lease lease = engine.readers().lease()) {
                    return Explanation.of(lease.connection(), plan(request, lease.view(), execution));
                }
            });
        }
    }

    /** Rows that did not come from DuckDB, in the form of those that do. */
    public QueryResult resultOf(Rows rows, ResultFormat format) {
        ReplicaView view = replica.latest();
        QueryResult.Head head =
                new QueryResult.Head(ListedRows.plan(rows), view.lagSeconds(List.of()), view.position(), false);
        Batches batches = ListedRows.store(rows, format, engine.allocator()).read(engine.allocator());
        return new QueryResult(head, batches, engine.allocator(), outcome -> {});
    }

    private QueryResult openAlone(QueryRequest request, Execution execution) {
        if (request.wantsFresh()) {
            new FreshReads(replica, request, execution)
                    .awaitTablesOf(() -> planInTurn(request, replica.latest(), execution));
        }
        ReplicaView latest = replica.latest();
        PlanKey key = PlanKey.of(request, latest.catalog());
        ResultCache.Entry known = results == null ? null : results.find(key, latest);
        if (known != null) {
            execution.close();
            return stored(request, known, latest, execution.arrival());
        }
        Plan plan = planInTurn(request, latest, execution);
        if (results == null || !plan.deterministic()) {
            return run(request, plan, latest, execution, null);
        }
        try (ResultCache.Flight flight = results.join(key, plan, latest)) {
            if (flight.isMine()) {
                return run(request, plan, latest, execution, flight);
            }
            ResultCache.Landing shared = flight.await(execution.cancellation());
            if (shared == null) {
                return run(request, plan, latest, execution, null);
            }
            execution.close();
            return stored(request, shared.entry(), shared.view(), execution.arrival());
        }
    }

    private QueryResult run(
            QueryRequest request,
            Plan planned,
            ReplicaView plannedOn,
            Execution execution,
            ResultCache.@Nullable Flight flight) {
        return whenMemoryAllows(execution, () -> {
            ReplicaView view = execution.begin();
            Plan plan = sameCatalog(view, plannedOn) ? planned : plan(request, view, execution);
            QueryResult.Head head = head(request, plan, view, false);
            execution.start(plan);
            Collection<ArrowRecordBatch> rows = execution.wholeResult();
            if (flight != null && rows != null && plan.deterministic()) {
                flight.land(PlanKey.of(request, view.catalog()), plan, new StoredRows(execution.schema(), rows), view);
            }
            return result(request, head, execution, execution.arrival());
        });
    }

    private QueryResult openIn(Transaction transaction, QueryRequest request, Execution execution) {
        boolean fresh = request.wantsFresh();
        if (fresh && transaction.canWaitForFresh()) {
            new FreshReads(replica, request, execution).awaitAllTables();
        }
        ReplicaView pinned = transaction.view();
        ReplicaView plannedOn = pinned != null ? pinned : replica.latest();
        Plan planned = planInTurn(request, plannedOn, execution);
        if (planned.tables().isEmpty()) {
            return run(request, planned, plannedOn, execution, null);
        }
        transaction.makeRoom();
        return whenMemoryAllows(execution, () -> {
            ReplicaView view = execution.join(transaction, planned, fresh);
            Plan plan = sameCatalog(view, plannedOn) ? planned : plan(request, view, execution);
            QueryResult.Head head = head(request, plan, view, false);
            execution.start(plan);
            return result(request, head, execution, execution.arrival());
        });
    }

    private static boolean sameCatalog(ReplicaView left, ReplicaView right) {
        return left.catalog().version() == right.catalog().version();
    }

    private Plan planInTurn(QueryRequest request, ReplicaView view, Execution execution) {
        Plan known = planner.known(PlanKey.of(request, view.catalog()));
        return known != null ? known : whenMemoryAllows(execution, () -> plan(request, view, execution));
    }

    private Plan plan(QueryRequest request, ReplicaView view, Execution execution) {
        return planner.plan(request, view.catalog(), execution.cancellation());
    }

    /** One query that fills DuckDB's memory can make others fail or be suspended. Those start again. */
    private <T> T whenMemoryAllows(Execution execution, Supplier<T> work) {
        for (int failures = 0; ; failures++) {

            long start = System.nanoTime();
            try {
                return inTurn(execution, work);
            } catch (QueryException e) {
                boolean suspended = execution.cancellation().resume();
                boolean again = System.nanoTime() - start < QUICK_FAILURE_NANOS
                        ? (suspended || Failures.mayPass(e)) && failures < MOST_RESTARTS
                        : (suspended || Failures.hasPassed(e)) && failures < MOST_SLOW_RESTARTS;
                if (!again) {
                    throw e;
                }
                execution.reset();
                execution
                        .cancellation()
                        .sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(20L << failures)));
            }
        }
    }

    private <T> T inTurn(Execution execution, Supplier<T> work) {
        execution.takeTurn();
        try {
            execution.giveWay();
            return work.get();
        } catch (RuntimeException | StackOverflowError e) {
            throw Failures.of(e);
        } finally {
            engine.turns().release();
        }
    }

    private QueryResult stored(QueryRequest request, ResultCache.Entry entry, ReplicaView view, long arrival) {
        QueryResult.Head head = head(request, entry.plan(), view, true);
        return result(request, head, entry.rows().read(engine.allocator()), arrival);
    }

    private QueryResult result(QueryRequest request, QueryResult.Head head, Batches batches, long arrival) {
        return new QueryResult(head, batches, engine.allocator(), outcome -> {
            if (!head.plan().tables().isEmpty()) {
                replica.noteQuery(System.nanoTime() - arrival);
            }
            report(request, outcome, head.cached(), arrival);
        });
    }

    private static QueryResult.Head head(QueryRequest request, Plan plan, ReplicaView view, boolean cached) {
        double lag = view.lagSeconds(plan.tables());
        Duration most = request.options().maxLag();
        // A query that reads no table cannot be stale, and pools test their connections with such queries.
        if (most != null && !plan.tables().isEmpty() && !(lag * 1e9 <= most.toNanos())) {
            throw new QueryException(
                    ErrorCode.TOO_STALE,
                    String.format(
                            Locale.ROOT,
                            "The copy is %.3f s behind MySQL, which is over max_lag (%.3f s)",
                            lag,
                            most.toNanos() / 1e9));
        }
        return new QueryResult.Head(plan, lag, view.position(), cached);
    }

    private void report(QueryRequest request, @Nullable ErrorCode failure, boolean cached, long arrival) {
        listener.finished(request.options().dialect(), failure, cached, System.nanoTime() - arrival);
    }

    /** Refuses new work, and waits up to this long for what is running. */
    public void drain(Duration patience) throws InterruptedException {
        workers.shutdown();
        if (!workers.awaitIdle(patience.toNanos())) {
            cancelAll();
            workers.awaitIdle(Duration.ofSeconds(1).toNanos());
        }
    }

    private void cancelAll() {
        for (Watchdog.Watched item : engine.watchdog().watched()) {
            if (item instanceof Execution execution) {
                execution.cancellation().cancel(Failures.shuttingDown());
            }
        }
    }

    /** Cancels what is running, and lets go of every snapshot that is not in use. */
    @Override
    public void close() {
        workers.shutdown();
        cancelAll();
        long afterEveryLimit = System.nanoTime() + engine.limits().timeout().toNanos() + 1;
        engine.watchdog().watched().forEach(item -> item.inspect(afterEveryLimit));
        engine.watchdog().close();
        engine.guard().close();
        engine.readers().close();
    }
}
