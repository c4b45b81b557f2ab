package dev.sideduck.replicator.view;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Whether any reader would gain from a commit at once. One whose queries are slow would not: it has more use for the
 * core. Times are readings of {@link System#nanoTime}. Safe for use by many threads.
 */
public final class ReaderDemand {
    private static final long QUICK_QUERY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long LASTS_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final BooleanSupplier someoneWaits;
    private volatile Runnable onArrival = () -> {};
    private volatile long until = System.nanoTime();

    ReaderDemand(BooleanSupplier someoneWaits) {
        this.someoneWaits = someoneWaits;
    }

    /** The action runs when there may be demand where there was none. */
    public void onArrival(Runnable action) {
        onArrival = action;
    }

    void announce() {
        onArrival.run();
    }

    /** A query has ended, after taking this long. */
    public void answered(long tookNanos, long now) {
        long left = until - now;
        if (tookNanos <= QUICK_QUERY_NANOS && left < LASTS_NANOS / 2) {
            until = now + LASTS_NANOS;
            if (left <= 0) {
                announce();
            }
        }
    }

    public boolean isPresent(long now) {
        return until - now > 0 || someoneWaits.getAsBoolean();
    }
}
