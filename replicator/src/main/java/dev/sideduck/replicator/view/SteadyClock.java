package dev.sideduck.replicator.view;

import java.time.Instant;

/** Time as nanoseconds since 1970 that never jump while the process lives, and still mean something after a restart. */
public final class SteadyClock {
    @SuppressWarnings("TimeInStaticInitializer") // Reading the wall clock only once is the point.
    private static final long OFFSET = Instant.now().toEpochMilli() * 1_000_000 - System.nanoTime();

    private SteadyClock() {}

    public static long now() {
        return of(System.nanoTime());
    }

    static long of(long nanoTime) {
        return nanoTime + OFFSET;
    }

    static double secondsSince(long moment) {
        return Math.max(0, now() - moment) / 1e9;
    }
}
