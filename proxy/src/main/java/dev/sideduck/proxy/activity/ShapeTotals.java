package dev.sideduck.proxy.activity;

import org.jspecify.annotations.Nullable;

/**
 * The calls of one shape so far.
 *
 * @param route of the latest call
 * @param reason why the copy last did not answer, as one word
 * @param detail the copy's words for that, if it refused
 */
public record ShapeTotals(
        ShapeKey key,
        long calls,
        long errors,
        long forwarded,
        long rows,
        long cacheHits,
        double seconds,
        double p99Seconds,
        StatementRoute route,
        @Nullable String reason,
        @Nullable String detail) {}
