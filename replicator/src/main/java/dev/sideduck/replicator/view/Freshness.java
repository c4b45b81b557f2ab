package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.store.Checkpoint;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Matches commits with probes of the source to tell how fresh the copy is, and parks readers until it is fresh enough.
 *
 * <p>The writer shows commits, the prober adds probes and readers wait, all under this object's monitor.
 */
public final class Freshness {
    private static final int MAX_PROBES = 4096;

    private record Waiter(long moment, Predicate<TableName> tables) {}

    private record Probe(long moment, FileOffset end) {}

    // Guarded by this.
    private final Deque<Probe> probes = new ArrayDeque<>();
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final Demand demand = new Demand(() -> !waiters.isEmpty());
    private final Object probeWanted = new Object();
    // Guarded by probeWanted.
    private long wantedNanos = System.nanoTime();
    private volatile CommitView latest;
    private volatile boolean connected;

    Freshness(CommitView first) {
        latest = first;
    }

    CommitView latest() {
        return latest;
    }

    public Demand demand() {
        return demand;
    }

    /** Whether a stream has delivered a position and has not failed since. */
    public boolean isConnected() {
        return connected;
    }

    /** Shows a view that was read from the file, while no stream runs. */
    void replace(CommitView view) {
        latest = view;
    }

    /** Shows a new commit. {@code streamed} says that its position comes from the stream that the probes watch. */
    synchronized void show(CommitView view, boolean streamed) {
        connected = streamed;
        view.completeAt(latest.asOf());
        passProbes(view);
        latest = view;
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

    /** The next connection may reach another server, whose offsets mean something else. */
    public synchronized void disconnected() {
        connected = false;
        probes.clear();
    }

    /** Whether a fresh read needs the table as of a later moment. */
    public boolean isAwaited(TableName table, long asOf) {
        return waiters.stream()
                .anyMatch(waiter -> waiter.moment() > asOf && waiter.tables().test(table));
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
     * @param onWaiting runs once {@link #isAwaited} knows of this reader
     */
    public boolean await(
            long sinceNanos,
            Predicate<TableName> tables,
            Predicate<CommitView> test,
            Runnable onWaiting,
            Duration timeout)
            throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        Waiter waiter = new Waiter(Moments.of(sinceNanos), tables);
        waiters.add(waiter);
        try {
            demand.announce();
            onWaiting.run();
            synchronized (probeWanted) {
                if (sinceNanos - wantedNanos > 0) {
                    wantedNanos = sinceNanos;
                    probeWanted.notifyAll();
                }
            }
            synchronized (this) {
                while (latest.asOf() < waiter.moment() || !test.test(latest)) {
                    long left = deadline - System.nanoTime();
                    if (left <= 0) {
                        return false;
                    }
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                }
                return true;
            }
        } finally {
            waiters.remove(waiter);
        }
    }
}
