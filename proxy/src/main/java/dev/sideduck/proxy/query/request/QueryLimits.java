package dev.sideduck.proxy.query.request;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What all queries together may use.
 *
 * @param concurrency queries that run in DuckDB at one time
 * @param queue queries that may wait for their turn
 * @param timeout the longest life of a query, and of a transaction's snapshot
 * @param idleTimeout how long a result or a snapshot is kept for a client that does not use it
 * @param slow from when on a statement is logged; null for never
 * @param resultBytes Arrow memory for rows on their way to clients
 * @param cacheBytes heap for translations and results; 0 switches both caches off
 */
public record QueryLimits(
        int concurrency,
        int queue,
        Duration timeout,
        Duration idleTimeout,
        @Nullable Duration slow,
        long resultBytes,
        long cacheBytes) {
    public static final QueryLimits DEFAULT = new QueryLimits(
            Math.max(4, 2 * Runtime.getRuntime().availableProcessors()),
            256,
            Duration.ofHours(1),
            Duration.ofMinutes(1),
            null,
            256L << 20,
            32L << 20);
}
