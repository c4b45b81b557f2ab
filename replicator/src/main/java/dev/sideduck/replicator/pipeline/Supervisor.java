package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.apply.DriftPauseException;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.apply.SourceTables;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.copy.CopyJob;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.CharsetPages;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import dev.sideduck.replicator.view.SteadyClock;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one session after another for ever, with a growing pause between those that get nowhere. */
public final class Supervisor {
    private static final Logger log = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);
    private static final Duration APPLY_PATIENCE = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

    /** A trouble, with the copy's position and the moment at which it came. */
    private record Setback(Trouble trouble, @Nullable StoredPosition at, long moment) {}

    private final ReplicatorConfig config;
    private final Database database;
    private final Publisher publisher;
    private final AdminRequests adminRequests;
    private final ReplicationListener listener;
    private final Thread thread = new Thread(this::run, "sideduck-writer");
    private final Semaphore interruptions = new Semaphore(0);
    // Held for as long as anything is written, so that a pause can wait for that to end.
    private final Object sessionLock = new Object();
    private volatile boolean stopped;
    private volatile boolean applying;
    private final AtomicLong reconnects = new AtomicLong();
    private volatile @Nullable ReplicationSession session;
    private volatile @Nullable Setback setback;
    // These four are for the writer's thread.
    private final SessionFailures failures;
    private final List<Function<StoreConnection, ChangeConsumer>> outputs = new ArrayList<>();
    private @Nullable Recovery recovery;
    private boolean failedInLog;

    public Supervisor(
            ReplicatorConfig config,
            Database database,
            Publisher publisher,
            AdminRequests adminRequests,
            ReplicationListener listener) {
        this.config = config;
        this.database = database;
        this.publisher = publisher;
        this.adminRequests = adminRequests;
        this.listener = listener;
        this.failures = new SessionFailures(config);
    }

    /** To be called before {@link #start}. Each new connection of the writer gets a consumer from the function. */
    public void addOutput(Function<StoreConnection, ChangeConsumer> output) {
        outputs.add(output);
    }

    public void start() {
        thread.start();
    }

    private void run() {
        long pauseMillis = SHORTEST_PAUSE.toMillis();
        try {
            while (!stopped) {
                reopenIfUnusable();
                if (adminRequests.state().paused()) {
                    applyPendingIfPossible();
                    interruptions.acquire();
                    continue;
                }
                StoredPosition before = publisher.latest().checkpoint();
                long started = System.nanoTime();
                Throwable thrown = runSession();
                Throwable failure = thrown instanceof BatchFailedException ? thrown.getCause() : thrown;
                if (failure instanceof DriftPauseException drift) {
                    log.warn(drift.getMessage());
                    adminRequests.change(state -> state.withPause(true, drift.drifts()));
                }
                if (failure == null || stopped || adminRequests.state().paused()) {
                    continue;
                }
                boolean moved = !Objects.equals(before, publisher.latest().checkpoint());
                if ((moved && !(failure instanceof StoreException))
                        || System.nanoTime() - started > LONGEST_PAUSE.toNanos()) {
                    pauseMillis = SHORTEST_PAUSE.toMillis();
                }
                recover(new SessionFailures.Failure(
                        failure, thrown instanceof BatchFailedException batch ? batch.suspect() : null, moved));
                if (!interruptions.tryAcquire(
                        ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis), TimeUnit.MILLISECONDS)) {
                    reconnects.incrementAndGet();
                }
                pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE.toMillis());
            }
            applyPendingIfPossible();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Throwable runSession() throws InterruptedException {
        ReplicationSession next =
                new ReplicationSession(config, database, publisher, adminRequests, listener, this::committer);
        session = next;
        try {
            synchronized (sessionLock) {
                applyPending();
                if (!stopped && !adminRequests.state().paused()) {
                    try (StoreConnection store = database.connect()) {
                        config.expressions().install(store.jdbc());
                    }
                    next.run(recovery);
                    applyPending();
                }
            }
            return null;
        } catch (ExecutionException e) {
            return e.getCause();
        } catch (SQLException
                | IOException
                | RuntimeException
                | OutOfMemoryError
                | StackOverflowError
                | LinkageError e) {
            return e;
        } finally {
            session = null;
        }
    }

    private Committer committer(StoreConnection store, Committer.Source source) {
        return new Committer(
                store,
                source,
                config,
                database,
                publisher,
                adminRequests,
                listener,
                outputs.stream().map(output -> output.apply(store)).toList());
    }

    /** Empties the change log, which needs no source. So the tables in the file are whole whenever no session runs. */
    private void applyPending() {
        publisher.settleDoubt();
        Contents contents = publisher.latest().contents();
        if (contents.pending().tables().isEmpty()) {
            return;
        }
        applying = true;
        try (StoreConnection store = database.connect().transactional()) {
            Committer committer = committer(
                    store,
                    Committer.Source.of(
                            Objects.requireNonNull(contents.definitions().server()),
                            "",
                            CharsetPages.savedWith(contents.pending()),
                            SourceTables.UNREACHABLE));
            if (recovery instanceof Recovery.FailedTable failed && failedInLog) {
                committer.batch().skip(failed.failure().ofLog());
            }
            failedInLog = true;
            committer.commit(null, true);
            failedInLog = false;
        } finally {
            database.writerPriority().release();
            applying = false;
        }
    }

    private void applyPendingIfPossible() {
        synchronized (sessionLock) {
            try {
                applyPending();
            } catch (RuntimeException | OutOfMemoryError e) {
                log.warn(
                        "Some tables in the file lack their latest changes, which stay in its log until replication goes on: {}",
                        e.getMessage());
            }
        }
    }

    private void recover(SessionFailures.Failure failure) {
        SessionFailures.Verdict verdict = failures.judge(failure);
        Trouble trouble = verdict.trouble();
        Setback last = setback;
        if (last == null || !trouble.equals(last.trouble()) || failure.moved()) {
            log.atWarn()
                    .setCause(trouble.severity() == Trouble.Severity.STALLED ? failure.cause() : null)
                    .log(trouble.message());
        }
        recovery = verdict.recovery();
        if (recovery instanceof Recovery.FailedTable failed && !(failure.cause() instanceof NeedsCopyException)) {
            log.error("The other tables go on without {}", failed.failure().getMessage());
        }
        report(trouble);
        if (failure.cause() instanceof StoreException store && store.fault() == StoreFault.DAMAGED) {
            reopen(store);
        }
    }

    private void report(Trouble trouble) {
        setback = new Setback(trouble, publisher.latest().checkpoint(), SteadyClock.now());
    }

    /** Has a fatal error of DuckDB dealt with, which an idle writer would not notice. Safe from any thread. */
    public void checkStore() {
        if (!stopped && !database.isUsable()) {
            interrupt();
        }
    }

    private void reopenIfUnusable() {
        if (!database.isUsable()) {
            log.warn("DuckDB had a fatal error, so the database is opened again");
            reopen(null);
        }
    }

    private void reopen(@Nullable StoreException damage) {
        try {
            publisher.reload(() -> database.reopen(damage));
        } catch (SetupException | StoreException e) {
            report(new Trouble(
                    "DuckDB failed and cannot be opened again yet: " + e.getMessage(), Trouble.Severity.STOPPED));
        }
    }

    /** Null while the stream is running. A connection alone does not end a failure that lies ahead in the binlog. */
    public @Nullable Trouble trouble() {
        Setback last = setback;
        CommitView view = publisher.latest();
        boolean over = last == null
                || (publisher.freshness().isConnected()
                        && (last.trouble().severity() == Trouble.Severity.DISCONNECTED
                                || view.asOf() > last.moment()
                                || !Objects.equals(view.checkpoint(), last.at())));
        return last == null || over ? null : last.trouble();
    }

    public long reconnects() {
        return reconnects.get();
    }

    public Collection<CopyJob> copies() {
        ReplicationSession current = session;
        return current == null ? List.of() : current.copies();
    }

    /** Null between sessions. */
    public @Nullable ActiveSession link() {
        ReplicationSession current = session;
        return current == null ? null : current.link();
    }

    /** Ends the wait for the next session, so that new requests count. */
    public void wake() {
        interruptions.release();
    }

    private void interrupt() {
        ReplicationSession current = session;
        if (current != null) {
            current.stop();
        }
        wake();
    }

    /** After a request to pause, returns once the session has ended. */
    public void awaitPause() {
        interrupt();
        synchronized (sessionLock) {
            setback = null;
        }
    }

    /** Ends the session and waits a while for it to commit what it has, and longer for pending changes to be applied. */
    public void stop(Duration patience) throws InterruptedException {
        stopped = true;
        interrupt();
        thread.join(patience.toMillis());
        if (applying) {
            thread.join(APPLY_PATIENCE.toMillis());
        }
    }
}
