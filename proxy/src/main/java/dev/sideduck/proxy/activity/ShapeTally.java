package dev.sideduck.proxy.activity;

import org.jspecify.annotations.Nullable;

/** Adds up the calls of one shape. Guarded by itself. */
final class ShapeTally {
    /** Each doubling of the time has eight buckets, so a percentile is at most 9% too high. */
    private static final int BUCKETS_PER_DOUBLING = 8;

    private static final double FIRST_BUCKET_NANOS = 8_000;
    private static final int BUCKETS = 30 * BUCKETS_PER_DOUBLING;

    private final ShapeKey key;
    private final long[] callsByTime = new long[BUCKETS];
    private long calls;
    private long errors;
    private long forwarded;
    private long rows;
    private long cacheHits;
    private long nanos;
    private long longestNanos;
    private StatementRoute route = StatementRoute.DUCKDB;
    private @Nullable String reason;
    private @Nullable String detail;
    private boolean wasRefused;

    ShapeTally(ShapeKey key) {
        this.key = key;
    }

    /** Returns the words of the refusal, if this is the shape's first. */
    synchronized @Nullable String add(Ending call) {
        double doublings = Math.log(Math.max(1, call.nanos() / FIRST_BUCKET_NANOS)) / Math.log(2);
        callsByTime[Math.min(BUCKETS - 1, (int) Math.ceil(doublings * BUCKETS_PER_DOUBLING))]++;
        calls++;
        errors += call.failed() ? 1 : 0;
        forwarded += call.route() == StatementRoute.MYSQL ? 1 : 0;
        rows += call.rows();
        cacheHits += call.cached() ? 1 : 0;
        nanos += call.nanos();
        longestNanos = Math.max(longestNanos, call.nanos());
        route = call.route();
        if (call.reason() != null && (!call.reason().equals(reason) || (detail == null && call.refusal() != null))) {
            reason = call.reason();
            detail = call.refusal() == null ? null : RefusalText.of(call.refusal(), key);
        }
        boolean first = call.refusal() != null && !wasRefused;
        wasRefused |= first;
        return first ? detail : null;
    }

    synchronized ShapeTotals totals() {
        int bucket = BUCKETS - 1;
        for (long slower = callsByTime[bucket]; slower <= calls / 100 && bucket > 0; slower += callsByTime[bucket]) {
            bucket--;
        }
        double p99 = Math.min(
                (double) longestNanos, FIRST_BUCKET_NANOS * Math.pow(2, (double) bucket / BUCKETS_PER_DOUBLING));
        return new ShapeTotals(
                key, calls, errors, forwarded, rows, cacheHits, nanos / 1e9, p99 / 1e9, route, reason, detail);
    }
}
