package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.apply.Contents;
import dev.sideduck.replicator.apply.Selection;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.store.Checkpoint;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Definitions;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the latest commit for readers, and matches commits with probes of the source to tell how fresh it is. */
public final class Publisher {
    private static final int MAX_PROBES = 4096;

    private record Waiter(long moment, Predicate<TableName> tables) {}

    private record Probe(long moment, FileOffset end) {}

    private final ReplicatorConfig config;
    private final Database database;
    private final String fingerprint;
    // A reader's snapshot and its catalog must agree, so a commit that changes the catalog keeps readers from starting.
    private final ReadWriteLock catalogLock = new ReentrantReadWriteLock();
    private final Deque<Probe> probes = new ArrayDeque<>();
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final Demand demand = new Demand(() -> !waiters.isEmpty());
    private final Object probeWanted = new Object();
    private volatile CommitView latest;
    private volatile boolean ready;
    private volatile boolean connected;
    private volatile boolean inDoubt;
    private volatile Runnable onWork = () -> {};
    private long wantedNanos = System.nanoTime();

    public Publisher(ReplicatorConfig config, Database database) {
        this.config = config;
        this.database = database;
        this.fingerprint = Selection.fingerprint(config.source().database(), config.rules());
        setLatest(load());
    }

    private CommitView load() {
        try (StoreConnection store = database.connect().transactional()) {
            Metadata metadata = new Metadata(store);
            metadata.initialize(Moments.now());
            Definitions definitions = DefinitionRows.load(store);
            Map<TableName, Contents.Rows> rows = new HashMap<>();
            definitions
                    .stored()
                    .forEach(stored -> rows.put(
                            stored.schema().name(),
                            new Contents.Rows(store.count(stored.sqlName()), Workspace.newId())));
            Checkpoint checkpoint = metadata.loadCheckpoint(
                            definitions.server() != null && definitions.server().mariaDb())
                    .orElse(null);
            // A moment from before a step back of the clock must not pass for a fresh one.
            long asOf = Math.min(metadata.loadAsOf(), Moments.now());
            store.commit();
            return new CommitView(
                    new Contents(definitions, rows),
                    checkpoint,
                    Catalogs.of(definitions, config, Workspace.newId()),
                    asOf);
        }
    }

    /** Reads the state from the file again, after {@code reopen} has replaced the database. */
    public void reload(Runnable reopen) {
        exclusively(() -> {
            reopen.run();
            setLatest(load());
            inDoubt = false;
        });
    }

    /** A commit that failed may have taken effect, and going on from the one before would apply its rows twice. */
    public void settleDoubt() {
        if (inDoubt) {
            exclusively(() -> {
                CommitView stored = load();
                stored.completeAt(latest.asOf());
                setLatest(stored);
            });
            inDoubt = false;
        }
    }

    public Demand demand() {
        return demand;
    }

    public CommitView latest() {
        return latest;
    }

    /** Whether the source's tables have been listed under today's selection. */
    public boolean isDiscovered(CommitView view) {
        return view.contents().definitions().discoveredFor().equals(fingerprint);
    }

    /** Whether every table has had its first copy. */
    public boolean isComplete(CommitView view) {
        return isDiscovered(view) && view.catalog().awaitingCopy().isEmpty();
    }

    /** Whether a commit has been complete. A table that appears later does not take the others out of service. */
    public boolean isReady() {
        return ready || isComplete(latest);
    }

    private void setLatest(CommitView view) {
        latest = view;
        ready = isReady();
    }

    /** Whether a stream has delivered a position and has not failed since. */
    public boolean isConnected() {
        return connected;
    }

    /** The action runs when the definitions change, and on {@link #announceWork}. */
    public void onWork(Runnable action) {
        onWork = action;
    }

    public void announceWork() {
        onWork.run();
    }

    /** Whether a fresh read needs the table as of a later moment. */
    public boolean isAwaited(TableName table, long asOf) {
        return waiters.stream()
                .anyMatch(waiter -> waiter.moment() > asOf && waiter.tables().test(table));
    }

    /** Runs {@code beginSnapshot}, and returns a view that has the snapshot's catalog and is no newer than its rows. */
    public CommitView pin(Runnable beginSnapshot) {
        catalogLock.readLock().lock();
        try {
            CommitView view = latest;
            beginSnapshot.run();
            return view;
        } finally {
            catalogLock.readLock().unlock();
        }
    }

    /**
     * Runs {@code commit} and shows its result. Only the writer calls this.
     *
     * @param streamed whether the checkpoint comes from the stream that the probes watch
     */
    public void publish(Contents contents, @Nullable Checkpoint checkpoint, boolean streamed, Runnable commit) {
        CommitView old = latest;
        boolean redefined = !contents.definitions().equals(old.contents().definitions());
        Catalog candidate = redefined ? Catalogs.of(contents.definitions(), config, Workspace.newId()) : old.catalog();
        if (redefined && Catalogs.differ(candidate, old.catalog())) {
            exclusively(() -> {
                runCommit(commit);
                show(contents, checkpoint, candidate, streamed);
            });
        } else {
            runCommit(commit);
            show(contents, checkpoint, old.catalog(), streamed);
        }
        if (redefined) {
            onWork.run();
        }
    }

    private void runCommit(Runnable commit) {
        try {
            commit.run();
        } catch (StoreException e) {
            inDoubt = !e.isPassing();
            throw e;
        }
    }

    private void exclusively(Runnable action) {
        catalogLock.writeLock().lock();
        try {
            action.run();
        } finally {
            catalogLock.writeLock().unlock();
        }
    }

    private synchronized void show(
            Contents contents, @Nullable Checkpoint checkpoint, Catalog catalog, boolean streamed) {
        connected = streamed;
        CommitView view = new CommitView(contents, checkpoint, catalog, latest.asOf());
        passProbes(view);
        setLatest(view);
        notifyAll();
    }

    /** The source's binlog ended at {@code end} at some time after the {@link System#nanoTime} given. */
    public synchronized void probed(long askedNanos, FileOffset end) {
        if (!probes.isEmpty()
                && (probes.size() == MAX_PROBES || probes.getLast().end().equals(end))) {
            probes.removeLast();
        }
        probes.add(new Probe(Moments.of(askedNanos), end));
        passProbes(latest);
        notifyAll();
    }

    private void passProbes(CommitView view) {
        Checkpoint checkpoint = view.checkpoint();
        while (connected
                && checkpoint != null
                && !probes.isEmpty()
                && checkpoint.position().at().reaches(probes.getFirst().end())) {
            view.completeAt(probes.removeFirst().moment());
        }
    }

    /** The next session may reach another server, whose offsets mean something else. */
    public synchronized void disconnected() {
        connected = false;
        probes.clear();
    }

    /** Waits until a reader wants a later probe than the last, or the interval is over. */
    public void awaitDemand(long lastAskedNanos, Duration interval) throws InterruptedException {
        long deadline = System.nanoTime() + interval.toNanos();
        synchronized (probeWanted) {
            for (long left = interval.toNanos();
                    wantedNanos - lastAskedNanos <= 0 && left > 0;
                    left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(probeWanted, left);
            }
        }
    }

    /** Waits for a view in which the tables are complete as of a {@link System#nanoTime} and passes a test. Returns whether one came. */
    public boolean await(long sinceNanos, Predicate<TableName> tables, Predicate<CommitView> test, Duration timeout)
            throws InterruptedException {
        Waiter waiter = new Waiter(Moments.of(sinceNanos), tables);
        waiters.add(waiter);
        demand.announce();
        try {
            if (!latest.contents().definitions().polled().isEmpty()) {
                announceWork();
            }
            return await(
                    sinceNanos,
                    view -> test.test(view) && view.behind(tables, sinceNanos).isEmpty(),
                    timeout);
        } finally {
            waiters.remove(waiter);
        }
    }

    private boolean await(long sinceNanos, Predicate<CommitView> test, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        synchronized (probeWanted) {
            if (sinceNanos - wantedNanos > 0) {
                wantedNanos = sinceNanos;
                probeWanted.notifyAll();
            }
        }
        synchronized (this) {
            while (latest.asOf() < Moments.of(sinceNanos) || !test.test(latest)) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        }
    }
}
