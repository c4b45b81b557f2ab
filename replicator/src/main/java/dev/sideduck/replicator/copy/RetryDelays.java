package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.tables.CopyAttempt;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps a table that cannot be copied from loading the source: each failure doubles the wait before the next attempt. */
final class RetryDelays {
    static final long SHORTEST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 60_000;
    private static final int MOST_DOUBLINGS = 10;
    private static final int REST_PER_WORK = 5;

    /** Readings of {@link System#nanoTime}. */
    private record Span(long began, long ended, int failures) {}

    private final Map<TableName, Span> last = new HashMap<>();

    /** Even an attempt that was spoilt through no fault of its own is not repeated at once. */
    boolean isDue(TableName table, int failures, long now) {
        Span span = last.get(table);
        long rest = TimeUnit.MILLISECONDS.toNanos(
                Math.min(LONGEST_MILLIS, SHORTEST_MILLIS << Math.min(failures, MOST_DOUBLINGS)));
        return span == null
                || now - span.ended()
                        >= (failures < CopyAttempt.FAILURES_TO_STOP
                                ? rest
                                : Math.max(rest, REST_PER_WORK * (span.ended() - span.began())));
    }

    /** By the failures that were told to {@link #failed}. */
    boolean isDue(TableName table) {
        return isDue(table, failures(table), System.nanoTime());
    }

    void began(TableName table, long now) {
        last.put(table, new Span(now, now, 0));
    }

    void ended(TableName table, long now) {
        last.computeIfPresent(table, (name, span) -> new Span(span.began(), now, 0));
    }

    void failed(TableName table) {
        long now = System.nanoTime();
        last.put(table, new Span(now, now, failures(table) + 1));
    }

    private int failures(TableName table) {
        Span span = last.get(table);
        return span == null ? 0 : span.failures();
    }

    void succeeded(TableName table) {
        last.remove(table);
    }
}
