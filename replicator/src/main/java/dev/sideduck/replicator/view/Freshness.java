package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.store.StoredPosition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Matches commits with probes of the source to tell how fresh the copy is, and parks readers until it is fresh enough.
 *
 * <p>The writer shows commits, the prober adds probes and readers wait, all under this object's monitor.
 */
public final class Freshness {
    private static final int MAX_PROBES = 4096;

    private record Waiter(long moment, Predicate<TableName> tables, Predicate<TableName> applied) {}

    private record Probe(long moment, FileOffset end) {}

    // Guarded by this.
    private final Deque<Probe> probes = new ArrayDeque<>();
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final ReaderDemand demand = new ReaderDemand(this::hasWaiters, this::mustBeApplied);
    private final Object probeWanted = new Object();
    // Guarded by probeWanted.
    private long wantedNanos = System.nanoTime();
    private volatile CommitView latest;
    private volatile boolean connected;
    private volatile @Nullable String problem;
    private volatile long upstreamAsOf = Long.MAX_VALUE;

    Freshness(CommitView first) {
        latest = first;
    }

    public CommitView latest() {
        return latest;
    }

    public ReaderDemand demand() {
        return demand;
    }

    /** Whether a stream has delivered a position and has not failed since. */
    public boolean isConnected() {
        return connected;
    }

    /** Shows a view that was read from the file, while no stream runs. */
    synchronized void replace(CommitView view) {
        latest = view;
        notifyAll();
    }

    /** Shows a new commit. {@code streamed} says that its position comes from the stream whose end the probes report. */
    synchronized void show(CommitView view, boolean streamed) {
        connected = streamed;
        view.completeAt(latest.asOf());
        passProbes(view);
        latest = view;
        notifyAll();
    }

    /** What is wrong with the source although the stream runs, with the remedy. */
    public @Nullable String problem() {
        return problem;
    }

    /** The latest moment as of which the source is known to be complete: now, unless it is a replica. */
    public long sourceAsOf() {
        return Math.min(SteadyClock.now(), upstreamAsOf);
    }

    /** {@code asOf} is that of a source that is behind its primary, or else {@link Long#MAX_VALUE}. */
    public void sourceState(long asOf, @Nullable String newProblem) {
        upstreamAsOf = asOf;
        problem = newProblem;
    }

    /** Whether a reader waits for a fresh view. */
    public boolean hasWaiters() {
        return !waiters.isEmpty();
    }

    /** Up to {@code end}, the source's binlog holds all that was committed at the moment given. */
    public synchronized void probed(long moment, FileOffset end) {
        if (!probes.isEmpty()
                && (probes.size() == MAX_PROBES || probes.getLast().end().equals(end))) {
            probes.removeLast();
        }
        probes.add(new Probe(moment, end));
        passProbes(latest);
        notifyAll();
    }

    /** How far a commit has to reach before the copy counts as any fresher; null if no probe lies ahead. */
    public synchronized @Nullable FileOffset nextProbe() {
        return probes.isEmpty() ? null : probes.getFirst().end();
    }

    private void passProbes(CommitView view) {
        StoredPosition checkpoint = view.checkpoint();
        while (connected
                && checkpoint != null
                && !probes.isEmpty()
                && checkpoint.position().at().reaches(probes.getFirst().end())) {
            view.completeAt(probes.removeFirst().moment());
        }
    }

    /** The next connection may reach another server, whose offsets mean something else. */
    public synchronized void disconnected() {
        connected = false;
        problem = null;
        probes.clear();
    }

    /** Whether a fresh read needs the table as of a later moment. */
    public boolean isAwaited(TableName table, long asOf) {
        return waiters.stream()
                .anyMatch(waiter -> waiter.moment() > asOf && waiter.tables().test(table));
    }

    private boolean mustBeApplied(TableName table) {
        return hasWaiters()
                && waiters.stream().anyMatch(waiter -> waiter.applied().test(table));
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

    /**
     * Waits for a view that is complete as of a {@link System#nanoTime} and passes a test. Returns whether one came.
     *
     * @param applied the tables that must have no pending changes in it
     * @param onWaiting runs once {@link #isAwaited} knows of this reader
     */
    public boolean await(
            long sinceNanos,
            Predicate<TableName> tables,
            Predicate<TableName> applied,
            Predicate<CommitView> test,
            Runnable onWaiting,
            Duration timeout)
            throws InterruptedException {
        long moment = SteadyClock.of(sinceNanos);
        Predicate<CommitView> fit = view -> view.asOf() >= moment && view.hasApplied(applied) && test.test(view);
        if (fit.test(latest)) {
            return true;
        }
        try (Demand unused = demand(new Waiter(moment, tables, applied))) {
            onWaiting.run();
            synchronized (probeWanted) {
                if (sinceNanos - wantedNanos > 0) {
                    wantedNanos = sinceNanos;
                    probeWanted.notifyAll();
                }
            }
            return await(fit, timeout);
        }
    }

    public void awaitApplied(Predicate<TableName> tables, Duration patience) throws InterruptedException {
        if (!latest.hasApplied(tables)) {
            try (Demand unused = demandApplied(tables)) {
                await(view -> view.hasApplied(tables), patience);
            }
        }
    }

    /** Lasts until it is closed. */
    interface Demand extends AutoCloseable {
        @Override
        void close();
    }

    /** Has the writer commit at once, and leave no changes of these tables pending. */
    Demand demandApplied(Predicate<TableName> tables) {
        return demand(new Waiter(0, table -> false, tables));
    }

    private Demand demand(Waiter waiter) {
        waiters.add(waiter);
        demand.announce();
        return () -> waiters.remove(waiter);
    }

    synchronized boolean await(Predicate<CommitView> fit, Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (!fit.test(latest)) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }
}
