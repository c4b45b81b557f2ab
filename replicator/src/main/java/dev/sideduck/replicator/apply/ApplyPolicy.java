package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.tables.PendingTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Decides which tables are brought up to date in a commit. The changes of the others wait in the log, so that the work
 * follows what is read rather than what is written.
 */
public final class ApplyPolicy {
    /** More than this is worth a delete and an insert, and would slow a reader that has to merge it. */
    static final long LARGE_BYTES = 256 << 10;

    /** Writing to so few tables costs little more than writing to the log. */
    static final int FEW_TABLES = 4;

    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long OLD_NANOS = TimeUnit.MINUTES.toNanos(2);
    private static final int TABLES_PER_QUIET_STEP = 8;
    private static final int STEPS_TO_EMPTY = 8;

    private final long mostBytes;
    private final Predicate<TableName> wanted;
    private final LongSupplier clock;
    private long lastArrival;
    private long lastStep;
    private boolean wantsAll;

    /**
     * For the writer's thread.
     *
     * @param mostBytes bounds both the pending changes on the heap and the log
     * @param wanted the tables that are being read
     * @param clock nanoseconds since 1970
     */
    public ApplyPolicy(long mostBytes, Predicate<TableName> wanted, LongSupplier clock) {
        this.mostBytes = mostBytes;
        this.wanted = wanted;
        this.clock = clock;
        lastArrival = clock.getAsLong();
        lastStep = lastArrival;
    }

    /** While this is on, nothing is left pending. */
    public void applyAll(boolean on) {
        wantsAll = on;
    }

    /** {@code arriving} has the bytes of the changes that are neither applied nor pending yet. */
    Set<TableName> due(Map<TableName, Long> arriving, Map<TableName, PendingTable> pending, long logEnd) {
        long now = clock.getAsLong();
        lastArrival = arriving.isEmpty() ? lastArrival : now;
        Map<TableName, Long> sizes = new HashMap<>(arriving);
        pending.forEach((name, table) -> sizes.merge(name, table.bytes(), Long::sum));
        if (wantsAll || sizes.size() <= FEW_TABLES) {
            return sizes.keySet();
        }
        Set<TableName> due = sizes.keySet().stream().filter(wanted).collect(Collectors.toCollection(HashSet::new));
        sizes.keySet().removeAll(due);
        long heap = sizes.values().stream().mapToLong(Long::longValue).sum();
        long coming = sizes.keySet().stream()
                .mapToLong(name -> arriving.getOrDefault(name, 0L))
                .sum();
        boolean steps = now - lastStep >= STEP_NANOS;
        lastStep = steps ? now : lastStep;
        PendingTable none = PendingTable.empty(logEnd, now);
        Queue<TableName> oldest = new PriorityQueue<>(Comparator.comparingLong(
                name -> pending.getOrDefault(name, none).logStart()));
        oldest.addAll(sizes.keySet());
        for (int taken = 0; !oldest.isEmpty(); taken++) {
            TableName name = oldest.remove();
            PendingTable table = pending.getOrDefault(name, none);
            long bytes = Math.max(heap, logEnd + coming - table.logStart());
            if (bytes <= mostBytes && (!steps || taken >= share(bytes, sizes.size(), now - table.asOf(), now))) {
                break;
            }
            due.add(name);
            heap -= Objects.requireNonNull(sizes.get(name));
            coming -= arriving.getOrDefault(name, 0L);
        }
        return due;
    }

    /** How many of the oldest tables one step takes. It starts well below the bound, so that no commit has to take many. */
    private long share(long bytes, int tables, long ageNanos, long now) {
        long excess = 2 * bytes - mostBytes;
        long bySize = excess <= 0 ? 0 : 1 + excess * tables / mostBytes / STEPS_TO_EMPTY;
        return Math.max(
                bySize, now - lastArrival >= QUIET_NANOS ? TABLES_PER_QUIET_STEP : ageNanos >= OLD_NANOS ? 1 : 0);
    }
}
