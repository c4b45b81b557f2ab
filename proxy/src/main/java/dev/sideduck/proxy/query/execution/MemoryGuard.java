package dev.sideduck.proxy.query.execution;

import dev.sideduck.replicator.service.MemoryGauge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Stops queries before they fill DuckDB's memory. DuckDB does not say whose the memory is. So young queries, which lose
 * little by starting again, are stopped first and together, and old ones one by one if that has not helped.
 */
public final class MemoryGuard implements AutoCloseable {
    private static final double FASTEST_BYTES_PER_NANO_AND_THREAD = 1.25;
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(3);
    private static final long YOUNG = TimeUnit.SECONDS.toNanos(1);

    private record Running(Cancellation query, long since) {}

    private final MemoryGauge gauge;
    private final Thread thread = new Thread(this::run, "query-memory");

    // All guarded by this.
    private final Map<Cancellation, Running> running = new HashMap<>();
    private final List<Cancellation> stopping = new ArrayList<>();
    private boolean asleep;

    MemoryGuard(MemoryGauge gauge) {
        this.gauge = gauge;
        thread.setDaemon(true);
        thread.start();
    }

    /** The query begins a call into DuckDB. */
    public synchronized void enter(Cancellation query) {
        running.put(query, new Running(query, System.nanoTime()));
        if (asleep) {
            notifyAll();
        }
    }

    /** The call has ended, and if it failed its memory is free. */
    public synchronized void leave(Cancellation query) {
        running.remove(query);
        stopping.remove(query);
    }

    private void run() {
        try {
            long free = gauge.allowedBytes();
            boolean wasShort = false;
            while (true) {
                awaitQueries();
                TimeUnit.NANOSECONDS.sleep(Math.max(SHORTEST_PAUSE, nanosToTake(free)));
                if (isReadyToMeasure()) {
                    free = gauge.freeBytes();
                    if (free < 0) {
                        stopSome(wasShort);
                    }
                    wasShort = free < 0;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private long nanosToTake(long bytes) {
        return (long) (bytes / FASTEST_BYTES_PER_NANO_AND_THREAD / Math.max(2, gauge.threads()));
    }

    private synchronized void awaitQueries() throws InterruptedException {
        asleep = true;
        while (running.isEmpty()) {
            wait();
        }
        asleep = false;
    }

    /** False while there is no query, or one has yet to stop. DuckDB can miss an interrupt, so that is sent again. */
    private synchronized boolean isReadyToMeasure() {
        stopping.forEach(Cancellation::interrupt);
        return !running.isEmpty() && stopping.isEmpty();
    }

    private synchronized void stopSome(boolean again) {
        long now = System.nanoTime();
        long tooYoung = Math.min(YOUNG / 10, nanosToTake(gauge.allowedBytes() / 2));
        List<Running> candidates = running.values().stream()
                .filter(query -> now - query.since() > tooYoung)
                .sorted(Comparator.comparingLong(query -> now - query.since()))
                .toList();
        long young =
                candidates.stream().filter(query -> now - query.since() < YOUNG).count();
        List<Running> stopped = candidates.stream()
                .limit(again || young == 0 ? young + 1 : young)
                .toList();
        for (Running query : stopped) {
            stopping.add(query.query());
            if (candidates.size() == 1) {
                query.query().cancel(Failures.outOfMemory(null));
            } else {
                query.query().suspend(Failures.outOfMemory(null));
            }
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
