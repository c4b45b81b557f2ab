package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Keeps a table that cannot be copied from loading the source: each failure doubles the wait before the next attempt. */
final class RetryDelays {
    static final long SHORTEST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 60_000;

    private record Delay(long millis, long sinceNanos) {}

    private final Map<TableName, Delay> delays = new HashMap<>();

    boolean isDue(TableName table) {
        Delay delay = delays.get(table);
        return delay == null || System.nanoTime() - delay.sinceNanos() >= TimeUnit.MILLISECONDS.toNanos(delay.millis());
    }

    /** An attempt begins; even one that is spoilt through no fault of its own is not repeated at once. */
    void defined(TableName table) {
        delays.put(table, new Delay(millis(table), System.nanoTime()));
    }

    void failed(TableName table) {
        delays.put(table, new Delay(Math.min(LONGEST_MILLIS, 2 * millis(table)), System.nanoTime()));
    }

    void succeeded(TableName table) {
        delays.remove(table);
    }

    private long millis(TableName table) {
        Delay delay = delays.get(table);
        return delay == null ? SHORTEST_MILLIS : delay.millis();
    }
}
