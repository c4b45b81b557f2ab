package dev.sideduck.replicator.pipeline;

import java.util.concurrent.TimeUnit;

/**
 * Spaces out the commits of a steady trickle. Each costs a millisecond however little it holds, and more for each table
 * that it brings up to date, so committing at once would take a core for the sake of nobody.
 */
final class CommitPacing {
    private static final int REST_PER_WORK = 9;
    private static final int LEAST_REST_PER_WORK = 3;
    private static final long SHORTEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long USUAL_LIMIT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long LONGEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

    private long restedAt;

    CommitPacing(long now) {
        restedAt = now;
    }

    /** Takes note of a commit that wrote something. All times are readings of {@link System#nanoTime}. */
    void worked(long from, long to) {
        long work = to - from;
        long limit = Math.min(LONGEST_REST_NANOS, Math.max(USUAL_LIMIT_NANOS, LEAST_REST_PER_WORK * work));
        restedAt = to + Math.min(limit, Math.max(SHORTEST_REST_NANOS, REST_PER_WORK * work));
    }

    /** Not positive once the next commit is due. */
    long restLeft(long now) {
        return restedAt - now;
    }
}
