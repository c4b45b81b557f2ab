package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import dev.sideduck.replicator.view.Publisher;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees to it that every table that wants a copy gets one: it defines them, starts their jobs and cleans up after. */
public final class Copier implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Copier.class);
    private static final int MANY_JOBS = 10;
    private static final int MOST_SETBACKS = 3;
    private static final long MAX_BATCH_BYTES = 16L << 20;
    // Only the binlog tells of new tables by itself.
    private static final long LIST_POLLED_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Writer writer;
    private final Supplier<Definitions> committed;
    private final BooleanSupplier isReady;
    private final AdminRequests adminRequests;
    private final boolean polls;
    private final Poller poller;
    private final CopyWorkers workers;
    private final TableCopier tableCopier;
    private final RetryDelays delays = new RetryDelays();
    private final Map<Long, CopyJob> running = new ConcurrentHashMap<>();
    private final Queue<CopyJob> ended = new ConcurrentLinkedQueue<>();
    private final Semaphore news = new Semaphore(0);
    // Attempts that may have rows in their staging tables already.
    private final Set<Long> inherited;
    private final Map<Long, Integer> setbacks = new HashMap<>();
    private int copied;
    private boolean needsSweep = true;
    private long lastProgress = System.nanoTime();

    public Copier(
            CopyWorkers workers,
            Writer writer,
            Publisher publisher,
            AdminRequests adminRequests,
            Selection selection,
            Charsets charsets,
            ReplicationListener listener,
            long bufferBytes) {
        this.writer = writer;
        this.committed = () -> publisher.latest().contents().definitions();
        this.inherited = committed.get().tables().values().stream()
                .map(TrackedTable::attempt)
                .filter(Objects::nonNull)
                .map(CopyAttempt::id)
                .collect(Collectors.toCollection(HashSet::new));
        this.adminRequests = adminRequests;
        this.isReady = publisher::isReady;
        this.polls = selection.pollsAny();
        this.workers = workers;
        long batchBytes = Math.min(MAX_BATCH_BYTES, bufferBytes / (2L * CopyWorkers.COUNT));
        this.tableCopier = new TableCopier(workers, writer, charsets, listener, batchBytes);
        this.poller = new Poller(publisher, selection, workers, writer, charsets, listener, batchBytes);
    }

    public List<CopyJob> running() {
        return Stream.concat(running.values().stream(), poller.jobs()).toList();
    }

    /** Tells the copier that there may be work. */
    public void wake() {
        news.release();
    }

    /** Runs until it is interrupted, or until the source or the store fails. */
    public void run(SourceSurvey survey) throws SQLException, InterruptedException, ExecutionException {
        boolean discovered = false;
        long listed = 0;
        while (true) {
            news.drainPermits();
            workers.firstCopy(!isReady.getAsBoolean());
            collectEnded();
            if (survey.isOutdated() || !discovered || (polls && System.nanoTime() - listed >= LIST_POLLED_NANOS)) {
                listed = System.nanoTime();
                discovered = survey.discover();
            }
            obeyOrders();
            poller.tick(this::wake);
            Map<TableName, Long> undefined = undefined();
            if (!undefined.isEmpty()) {
                undefined.keySet().forEach(name -> delays.began(name, System.nanoTime()));
                survey.define(undefined);
                needsSweep = true;
            }
            startJobs(survey);
            if (needsSweep && (running.isEmpty() || !undefined.isEmpty())) {
                Set<Long> ids = Stream.concat(running.keySet().stream(), poller.runningIds())
                        .collect(Collectors.toSet());
                writer.call(new WriterCommand.Sweep(ids));
                needsSweep = !running.isEmpty();
            }
            if (running.isEmpty() && copied > 0) {
                log.info("Copied {} {}", copied, copied == 1 ? "table" : "tables");
                copied = 0;
            }
            if (running.isEmpty() && !polls) {
                workers.releaseIdle();
            }
            logProgress();
            boolean busy = polls
                    || !discovered
                    || !running.isEmpty()
                    || committed.get().tables().values().stream().anyMatch(table -> table.attempt() != null);
            boolean unused =
                    news.tryAcquire(busy ? RetryDelays.SHORTEST_MILLIS : Long.MAX_VALUE, TimeUnit.MILLISECONDS);
        }
    }

    private void obeyOrders() throws InterruptedException {
        List<TableName> resyncs = adminRequests.state().resyncs();
        if (!resyncs.isEmpty()) {
            resyncs.forEach(delays::succeeded);
            writer.call(new WriterCommand.Resync(resyncs));
            adminRequests.change(state -> state.withResyncs(
                    state.resyncs().stream()
                            .filter(name -> !resyncs.contains(name))
                            .toList(),
                    state.startOver()));
        }
        List<Drift> drifts = committed.get().drifts();
        adminRequests.change(state -> state.paused()
                ? state
                : state.withPause(
                        false,
                        state.blocking().stream()
                                .filter(approved -> drifts.stream()
                                        .noneMatch(drift -> drift.concerns(approved.table(), approved.column())))
                                .toList()));
    }

    private Map<TableName, Long> undefined() {
        Map<TableName, Long> attempts = new HashMap<>();
        for (TrackedTable table : committed.get().tables().values()) {
            CopyAttempt attempt = table.attempt();
            if (attempt != null
                    && attempt.staging() == null
                    && delays.isDue(table.name(), attempt.failures(), System.nanoTime())) {
                attempts.put(table.name(), attempt.id());
            }
        }
        return attempts;
    }

    private void startJobs(SourceSurvey survey) throws SQLException, InterruptedException {
        Definitions definitions = committed.get();
        for (CopyJob job : running.values()) {
            TrackedTable table = definitions.tables().get(job.table());
            CopyAttempt attempt = table == null ? null : table.attempt();
            if (attempt == null || attempt.id() != job.id()) {
                job.abandon();
            }
        }
        // The first table of a group has the group's id.
        List<List<CopyJob>> groups = definitions.tables().values().stream()
                .filter(table -> table.attempt() != null)
                .collect(Collectors.groupingBy(
                        table -> Objects.requireNonNull(table.attempt()).group(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .entrySet()
                .stream()
                .filter(group -> !running.containsKey(group.getKey())
                        && group.getValue().stream().allMatch(table -> table.staging() != null))
                .map(group -> group.getValue().stream()
                        .map(table -> job(table, survey))
                        .toList())
                .toList();
        if (groups.isEmpty()) {
            return;
        }
        survey.catchUp();
        long first = groups.stream()
                .flatMap(List::stream)
                .filter(job -> Objects.requireNonNull(definitions.tables().get(job.table()))
                                .stored()
                        == null)
                .count();
        if (first > 0) {
            log.info("Copying {} {}", first, first == 1 ? "table" : "tables");
        }
        CascadeGraph cascades = new CascadeGraph(definitions.tables().values());
        List<CopyJob> small = new ArrayList<>();
        for (List<CopyJob> group : groups) {
            CopyJob job = group.get(0);
            if (job.isExact()) {
                Set<TableName> sources = group.stream()
                        .flatMap(member -> cascades.withAncestors(member.table()).stream())
                        .collect(Collectors.toSet());
                CompletableFuture<Boolean> result = tableCopier.copyExactly(group, sources);
                group.forEach(member -> follow(member, result));
            } else if (groups.size() >= MANY_JOBS && TableCopier.seemsSmall(job) && !inherited.contains(job.id())) {
                small.add(job);
            } else {
                follow(job, tableCopier.copy(job, inherited.contains(job.id())));
            }
        }
        Iterator<CompletableFuture<Boolean>> results =
                tableCopier.copySmall(small).iterator();
        small.forEach(job -> follow(job, results.next()));
    }

    private static CopyJob job(TrackedTable table, SourceSurvey survey) {
        CopyAttempt attempt = Objects.requireNonNull(table.attempt());
        CopyAttempt.Staging staging = Objects.requireNonNull(attempt.staging());
        if (table.stored() != null && !table.isStopped()) {
            log.info("Copying {} again, as {}", table.name(), attempt.reason());
        }
        return new CopyJob(
                attempt.id(), staging.schema(), staging.table(), attempt.exact(), survey.estimatedRows(table.name()));
    }

    private void follow(CopyJob job, CompletableFuture<Boolean> result) {
        running.put(job.id(), job);
        var unused = result.whenComplete((published, failure) -> {
            job.fail(failure);
            ended.add(job);
            wake();
        });
    }

    private void collectEnded() throws InterruptedException, ExecutionException {
        for (CopyJob job = ended.poll(); job != null; job = ended.poll()) {
            Throwable failure = job.failure();
            delays.ended(job.table(), System.nanoTime());
            if (failure != null) {
                recover(job, failure);
            } else if (!job.isAbandoned() || isLive(job.table())) {
                delays.succeeded(job.table());
                copied += isLive(job.table()) ? 1 : 0;
            }
            running.remove(job.id());
            needsSweep = true;
        }
    }

    private boolean isLive(TableName name) {
        return committed.get().tables().get(name) instanceof TrackedTable.Live;
    }

    /** A shortage of memory may be the queries' doing, so the copy first goes on from its last commit a few times. */
    private void recover(CopyJob job, Throwable failure) throws InterruptedException, ExecutionException {
        if (isShortage(failure) && !job.isExact() && setbacks.merge(job.id(), 1, Integer::sum) < MOST_SETBACKS) {
            inherited.add(job.id());
            return;
        }
        setbacks.remove(job.id());
        CopyCause cause = NeedsCopyException.causeOf(reasonFor(failure));
        if (cause.failures() > 0) {
            log.warn(
                    "The copy of {} failed and will be tried again, while the other tables go on: {}",
                    job.table(),
                    cause.reason());
        }
        writer.call(new WriterCommand.Retry(job.table(), job.id(), cause));
    }

    /** Blames the table where it can be; anything else ends the session, after which copies resume. */
    static UndecodableException reasonFor(Throwable failure) throws ExecutionException {
        if (failure instanceof UndecodableException reason) {
            return reason;
        } else if (failure instanceof SQLException refusal && !SourceConnections.isConnectionFailure(refusal)) {
            return new UndecodableException("the source refused to read it: " + refusal.getMessage());
        } else if (failure instanceof IndexOutOfBoundsException
                || failure instanceof DateTimeException
                || (failure instanceof StoreException store && store.fault() == StoreFault.DATA)) {
            return new UndecodableException(
                    "a row does not fit its definition, or DuckDB cannot hold one of its values");
        } else if (isShortage(failure)) {
            return new UndecodableException(
                    "its copy ran out of memory; raise memory, or list its longest columns under exclude_columns");
        } else if (failure instanceof RuntimeException
                && !(failure instanceof StoreException)
                && !(failure instanceof CancellationException)
                && !(failure instanceof UncheckedIOException)) {
            log.error("A copy failed unexpectedly", failure);
            return new UndecodableException(
                    "its copy met a fault in Sideduck (" + failure.getClass().getSimpleName()
                            + "); report it with the log, and set the table's mode to off meanwhile");
        }
        throw new ExecutionException(failure);
    }

    private static boolean isShortage(Throwable failure) {
        return failure instanceof OutOfMemoryError
                || (failure instanceof StoreException store && store.fault() == StoreFault.MEMORY);
    }

    private void logProgress() {
        if (System.nanoTime() - lastProgress >= PROGRESS_NANOS) {
            lastProgress = System.nanoTime();
            running().stream()
                    .filter(job -> job.copiedRows() > 0)
                    .limit(CopyWorkers.COUNT)
                    .forEach(job -> log.info(
                            "Copying {}: {} of about {} rows", job.table(), job.copiedRows(), job.estimatedRows()));
        }
    }

    @Override
    public void close() {
        workers.close();
    }
}
