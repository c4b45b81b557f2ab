package dev.sideduck.replicator.pipeline;

import java.util.concurrent.TimeUnit;

/**
 * Spaces out the commits of a steady trickle. Each costs milliseconds however little it holds, so committing at once
 * would take a core for the sake of nobody.
 */
final class CommitPacing {
    private static final int REST_PER_WORK = 9;
    private static final long LONGEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private long restedAt;

    CommitPacing(long now) {
        restedAt = now;
    }

    /** Takes note of a commit. All times are readings of {@link System#nanoTime}. */
    void worked(long from, long to) {
        long left = Math.max(0, restedAt - to);
        restedAt = to + Math.min(LONGEST_REST_NANOS, Math.max(left, REST_PER_WORK * (to - from)));
    }

    /** Not positive once the next commit is due. */
    long restLeft(long now) {
        return restedAt - now;
    }
}
