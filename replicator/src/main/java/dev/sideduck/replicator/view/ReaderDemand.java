package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Which tables are being read, and which readers would gain from a commit at once. One whose queries are slow would not:
 * it has more use for the core. Times are readings of {@link System#nanoTime}. Readers add, and the writer removes.
 */
public final class ReaderDemand {
    private static final long QUICK_QUERY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long PROMPT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long READ_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long LONGEST_READ_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final int MOST_PROMPT_TABLES = 4;

    private final BooleanSupplier someoneWaits;
    private final Predicate<TableName> isAwaited;
    private final Map<TableName, Long> wantedUntil = new ConcurrentHashMap<>();
    // A quick query earns its table one commit at once, so that there are never more such commits than queries.
    private final Map<TableName, Long> quickAt = new ConcurrentHashMap<>();
    private volatile Runnable onArrival = () -> {};

    public ReaderDemand(BooleanSupplier someoneWaits, Predicate<TableName> isAwaited) {
        this.someoneWaits = someoneWaits;
        this.isAwaited = isAwaited;
    }

    /** The action runs when there may be demand where there was none. */
    public void onArrival(Runnable action) {
        onArrival = action;
    }

    void announce() {
        onArrival.run();
    }

    public void reading(Collection<TableName> tables, long now) {
        keep(tables, now + READ_NANOS);
    }

    private void keep(Collection<TableName> tables, long until) {
        for (TableName table : tables) {
            note(wantedUntil, table, until);
        }
    }

    /** A query has ended, after taking this long. */
    public void answered(Collection<TableName> tables, long tookNanos, long now) {
        // A client that repeats a slow query comes back about as late as it took.
        keep(tables, now + READ_NANOS + Math.min(2 * tookNanos, LONGEST_READ_NANOS));
        for (TableName table : tables) {
            if (tookNanos <= QUICK_QUERY_NANOS && note(quickAt, table, now)) {
                announce();
            }
        }
    }

    /** Returns whether the table is new there. Most calls only read, as cached answers come by the ten thousand. */
    private static boolean note(Map<TableName, Long> times, TableName table, long time) {
        Long last = times.get(table);
        return (last == null || time - last > QUICK_QUERY_NANOS) && times.put(table, time) == null;
    }

    /** Whether a commit should bring the table up to date. */
    public boolean wants(TableName table) {
        return wantedUntil.containsKey(table) || isAwaited.test(table);
    }

    /**
     * Whether a change to these tables should be committed at once. Quick queries ask for that only while it is cheap: with
     * many busy tables to bring up to date, one commit would follow another without a rest.
     */
    public boolean isUrgent(Set<TableName> changed) {
        return someoneWaits.getAsBoolean()
                || (!quickAt.isEmpty()
                        && changed.stream().anyMatch(quickAt::containsKey)
                        && changed.stream().filter(wantedUntil::containsKey).count() <= MOST_PROMPT_TABLES);
    }

    /** Whether a change to some table would be urgent. */
    public boolean expectsChange() {
        return !quickAt.isEmpty();
    }

    /** A commit of these tables begins. */
    public void serve(Set<TableName> changed, long now) {
        quickAt.entrySet().removeIf(quick -> changed.contains(quick.getKey()) || now - quick.getValue() > PROMPT_NANOS);
        wantedUntil.values().removeIf(until -> now - until > 0);
    }
}
