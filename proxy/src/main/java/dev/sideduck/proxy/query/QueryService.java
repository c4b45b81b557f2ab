package dev.sideduck.proxy.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.query.access.SystemTables;
import dev.sideduck.proxy.query.execution.Batches;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.execution.ClientTransaction;
import dev.sideduck.proxy.query.execution.Execution;
import dev.sideduck.proxy.query.execution.Explanation;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.proxy.query.execution.Readers;
import dev.sideduck.proxy.query.execution.Scheduler;
import dev.sideduck.proxy.query.execution.SharedResources;
import dev.sideduck.proxy.query.execution.Workers;
import dev.sideduck.proxy.query.planning.PlanKey;
import dev.sideduck.proxy.query.planning.Planner;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.query.request.QueryLimits;
import dev.sideduck.proxy.query.request.QueryListener;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.service.Replica;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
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
    private static final int SHORT_SQL = 1000;

    private final Replica replica;
    private final QueryListener listener;
    private final SharedResources shared;
    private final Workers workers;
    private final Scheduler scheduler;
    private final Planner planner;
    private final @Nullable ResultCache results;
    /** The {@link System#nanoTime} by which the source had committed every write that went through this sidecar. */
    private volatile OptionalLong lastWrite = OptionalLong.empty();

    public QueryService(Replica replica, QueryLimits limits, SystemTables systemTables, QueryListener listener) {
        this.replica = replica;
        this.listener = listener;
        this.shared = SharedResources.open(replica, limits);
        this.workers = new Workers(limits.concurrency() + limits.queue() + WAITING_THREADS);
        this.scheduler = new Scheduler(shared.slots(), workers);
        long planBytes = limits.cacheBytes() / 4;
        this.planner = new Planner(shared.readers(), systemTables, planBytes);
        this.results = planBytes == 0 ? null : new ResultCache(limits.cacheBytes() - planBytes);
    }

    /** Runs tasks at once. {@code execute} throws {@link ErrorCode#BUSY} when there is no thread to spare. */
    public Executor workers() {
        return workers;
    }

    /** For rows outside DuckDB. */
    public BufferAllocator allocator() {
        return shared.allocator();
    }

    public Statistics statistics() {
        return planner.statistics();
    }

    public QueryLimits limits() {
        return shared.limits();
    }

    public int queued() {
        return shared.slots().waiting();
    }

    /** Does not block. */
    public ClientTransaction begin() {
        return new ClientTransaction(shared.readers(), shared.watchdog(), shared.limits());
    }

    /** Says that the source may have committed a client's write. Call it before the client can learn of that. */
    public synchronized void noteWrite() {
        lastWrite = OptionalLong.of(System.nanoTime());
    }

    private Consistency consistency(QueryRequest request, long arrival) {
        return new Consistency(replica, System::nanoTime, request, arrival, lastWrite);
    }

    /**
     * The answer to a query outside a transaction, if it is at hand, and otherwise null. It neither blocks nor throws, and
     * nor does the result, which is small enough to send without back-pressure.
     */
    public @Nullable QueryResult cached(QueryRequest request) {
        if (results == null || !request.temporary().isEmpty()) {
            return null;
        }
        long arrival = System.nanoTime();
        ReplicaView view = replica.latest();
        ResultCache.Entry entry = results.find(PlanKey.of(request, view.catalog()));
        if (entry == null || entry.rows().weight() > SMALL_RESULT_BYTES) {
            return null;
        }
        try {
            Consistency consistency = consistency(request, arrival);
            return !consistency.isFresh()
                            && consistency.isMet(view, entry.plan().tables())
                    ? reuse(consistency, entry, view)
                    : null;
        } catch (QueryException tooStale) {
            return null;
        }
    }

    /** Runs a query up to its first rows. Blocks. */
    public QueryResult open(QueryRequest request, @Nullable ClientTransaction transaction, Cancellation cancellation) {
        Execution execution = new Execution(shared, request.options(), cancellation);
        try {
            return transaction == null
                    ? openAlone(consistency(request, execution.arrival()), execution)
                    : openIn(transaction, request, execution);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            execution.close();
            QueryException failure = Failures.of(e);
            report(request, failure.code(), false, execution.arrival());
            throw failure;
        }
    }

    /** Checks a statement and finds its columns without running it. The request may lack its parameters.  Blocks. */
    public Description describe(QueryRequest request, Cancellation cancellation) {
        try (Execution execution = new Execution(shared, request.options(), cancellation)) {
            consistency(request, execution.arrival()).awaitDefinitions(execution, false);
            return scheduler.runAside(
                    execution, () -> planner.describe(request, replica.latest().catalog(), cancellation));
        }
    }

    /** What DuckDB would run for a query, and its plan for that as text; {@code analyze} runs it too. Blocks. */
    public Explanation explain(QueryRequest request, boolean analyze, Cancellation cancellation) {
        try (Execution execution = new Execution(shared, request.options(), cancellation)) {
            Consistency consistency = consistency(request, execution.arrival());
            planAndWait(consistency, execution);
            return scheduler.runAside(execution, () -> {
                try (Readers.Lease lease = shared.readers().lease()) {
                    Plan plan = plan(request, lease.view(), execution);
                    Explanation.checkAllowed(plan, request.user());
                    consistency.head(plan, lease.view(), plan.tables(), false);
                    cancellation.arm(lease::interrupt);
                    shared.guard().enter(cancellation);
                    try {
                        return Explanation.of(lease, plan, analyze);
                    } catch (QueryException e) {
                        cancellation.check();
                        throw e;
                    } finally {
                        cancellation.disarm();
                        shared.guard().leave(cancellation);
                    }
                }
            });
        }
    }

    /** Rows that did not come from DuckDB, in the form of those that do. */
    public QueryResult resultOf(Rows rows, DisplaySettings format) {
        ReplicaView view = replica.latest();
        QueryResult.Head head =
                new QueryResult.Head(ListedRows.plan(rows), view.lagSeconds(List.of()), view.position(), false);
        Batches batches = ListedRows.store(rows, format, shared.allocator()).read(shared.allocator());
        return new QueryResult(head, batches, shared.allocator(), outcome -> {});
    }

    private record Planned(Plan plan, ReplicaView view) {}

    /** Plans on the latest catalog, and waits until the plan's tables are fit to be read. */
    private Planned planAndWait(Consistency consistency, Execution execution) {
        QueryRequest request = consistency.request();
        consistency.awaitDefinitions(execution, false);
        ReplicaView view = replica.latest();
        Plan plan;
        try {
            plan = planInSlot(request, view, execution);
        } catch (QueryException e) {
            if (!consistency.isFresh()) {
                throw e;
            }
            consistency.awaitNamedTables(execution);
            view = replica.latest();
            plan = planInSlot(request, view, execution);
        }
        consistency.awaitTables(execution, plan.tables());
        ReplicaView latest = replica.latest();
        return new Planned(sameCatalog(view, latest) ? plan : planInSlot(request, latest, execution), latest);
    }

    private QueryResult openAlone(Consistency consistency, Execution execution) {
        Planned planned = planAndWait(consistency, execution);
        if (results == null || !planned.plan().deterministic()) {
            return run(consistency, planned, execution, null);
        }
        PlanKey key = PlanKey.of(consistency.request(), planned.view().catalog());
        ResultCache.Entry known = results.find(key);
        QueryResult reused = known == null ? null : reuse(consistency, known, planned.view());
        if (reused != null) {
            execution.close();
            return reused;
        }
        try (ResultCache.SharedRun sharedRun = results.join(key, planned.plan(), planned.view())) {
            if (sharedRun.isMine()) {
                return run(consistency, planned, execution, sharedRun);
            }
            ResultCache.Finished finished = sharedRun.await(execution.cancellation());
            if (finished == null
                    || !consistency.isMet(
                            finished.view(), finished.entry().plan().tables())) {
                return run(consistency, planned, execution, null);
            }
            execution.close();
            return stored(consistency, finished.entry(), finished.view());
        }
    }

    private QueryResult run(
            Consistency consistency, Planned planned, Execution execution, ResultCache.@Nullable SharedRun sharedRun) {
        QueryRequest request = consistency.request();
        return start(planned.plan(), execution, () -> {
            ReplicaView view = execution.begin();
            Plan plan = sameCatalog(view, planned.view()) ? planned.plan() : plan(request, view, execution);
            QueryResult.Head head = consistency.head(plan, view, plan.tables(), false);
            execution.start(plan, view.catalog(), merged -> planner.plan(request, merged, execution.cancellation()));
            Collection<ArrowRecordBatch> rows = execution.wholeResult();
            if (sharedRun != null && rows != null && plan.deterministic()) {
                sharedRun.finish(
                        PlanKey.of(request, view.catalog()), plan, new StoredRows(execution.schema(), rows), view);
            }
            return result(request, head, execution, execution.arrival());
        });
    }

    private QueryResult openIn(ClientTransaction transaction, QueryRequest request, Execution execution) {
        ReplicaView pinned = transaction.view();
        Consistency consistency = new Consistency(
                replica, System::nanoTime, request, execution.arrival(), transaction.mustHold(lastWrite));
        if (consistency.isFresh() && transaction.canWaitForFresh()) {
            consistency.awaitAllTables(execution);
        }
        Planned planned = pinned == null
                ? planAndWait(consistency, execution)
                : new Planned(planInSlot(request, pinned, execution), pinned);
        if (planned.plan().tables().isEmpty()) {
            return run(consistency, planned, execution, null);
        }
        transaction.detachOpenCursor();
        return start(planned.plan(), execution, () -> {
            ReplicaView view = execution.join(transaction, planned.plan(), consistency.isFresh());
            Plan plan = sameCatalog(view, planned.view()) ? planned.plan() : plan(request, view, execution);
            QueryResult.Head head = consistency.head(plan, view, transaction.readWith(plan.tables()), false);
            execution.start(plan, view.catalog(), merged -> planner.plan(request, merged, execution.cancellation()));
            transaction.noteRead(plan.tables());
            return result(request, head, execution, execution.arrival());
        });
    }

    /** Waits until the copy's definitions are as new as the request needs. Given a transaction, then takes its snapshot. */
    public void awaitCopy(QueryRequest request, @Nullable ClientTransaction transaction, Cancellation cancellation) {
        try (Execution execution = new Execution(shared, request.options(), cancellation)) {
            OptionalLong write = transaction == null ? lastWrite : transaction.mustHold(lastWrite);
            Consistency consistency = new Consistency(replica, System::nanoTime, request, execution.arrival(), write);
            if (consistency.isFresh()) {
                consistency.awaitAllTables(execution);
            } else {
                consistency.awaitDefinitions(execution, true);
            }
            if (transaction != null) {
                transaction.pin(consistency.isFresh());
            }
        }
    }

    /** Whether the tables that a transaction has read are the same on the source now; false if that takes long to learn. */
    public boolean isCurrent(ClientTransaction transaction, Cancellation cancellation) {
        Set<TableName> tables = transaction.readWith(Set.of());
        ReplicaView pinned = Objects.requireNonNull(transaction.view());
        try {
            return cancellation.await(() -> {
                replica.awaitFresh(System.nanoTime(), tables::contains, Consistency.WAIT);
                ReplicaView latest = replica.latest();
                return tables.stream().allMatch(table -> pinned.version(table) == latest.version(table));
            });
        } catch (TimeoutException behind) {
            return false;
        }
    }

    private static boolean sameCatalog(ReplicaView left, ReplicaView right) {
        return left.catalog().version() == right.catalog().version();
    }

    private Plan planInSlot(QueryRequest request, ReplicaView view, Execution execution) {
        Plan known = planner.known(request, view.catalog());
        if (known != null) {
            return known;
        }
        Supplier<Plan> work = () -> plan(request, view, execution);
        return request.options().dialect() == Dialect.MYSQL
                ? scheduler.run(execution, work)
                : scheduler.runAside(execution, work);
    }

    private Plan plan(QueryRequest request, ReplicaView view, Execution execution) {
        return planner.plan(request, view.catalog(), execution.cancellation());
    }

    /** Short text is planned and stopped quickly, and is spared the change of threads. */
    private QueryResult start(Plan plan, Execution execution, Supplier<QueryResult> work) {
        boolean plain = plan.sql().length() < SHORT_SQL && plan.dialect() == Dialect.MYSQL;
        return plain ? scheduler.run(execution, work) : scheduler.runAside(execution, work);
    }

    /** Null if the entry is too old. */
    private @Nullable QueryResult reuse(Consistency consistency, ResultCache.Entry entry, ReplicaView view) {
        if (entry.isCurrent(view)) {
            return stored(consistency, entry, view);
        }
        QueryResult.Head head = consistency.headOfOlder(entry);
        return head == null ? null : stored(consistency, entry, head);
    }

    private QueryResult stored(Consistency consistency, ResultCache.Entry entry, ReplicaView view) {
        return stored(
                consistency,
                entry,
                consistency.head(entry.plan(), view, entry.plan().tables(), true));
    }

    private QueryResult stored(Consistency consistency, ResultCache.Entry entry, QueryResult.Head head) {
        return result(consistency.request(), head, entry.rows().read(shared.allocator()), consistency.arrival());
    }

    private QueryResult result(QueryRequest request, QueryResult.Head head, Batches batches, long arrival) {
        return new QueryResult(head, batches, shared.allocator(), outcome -> {
            if (!head.plan().tables().isEmpty()) {
                replica.noteQuery(head.plan().tables(), System.nanoTime() - arrival);
            }
            report(request, outcome, head.cached(), arrival);
        });
    }

    private void report(QueryRequest request, @Nullable ErrorCode failure, boolean cached, long arrival) {
        listener.finished(request.options().dialect(), failure, cached, System.nanoTime() - arrival);
    }

    /** Refuses new work, and waits up to this long for what is running. */
    public void drain(Duration patience) throws InterruptedException {
        workers.shutdown();
        if (!workers.awaitIdle(patience.toNanos())) {
            shared.cancelAll();
            workers.awaitIdle(Duration.ofSeconds(1).toNanos());
        }
    }

    @Override
    public void close() {
        workers.shutdown();
        shared.close();
    }
}
