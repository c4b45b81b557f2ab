package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/**
 * Where the tables stand in their epochs, which {@link TrackedTable} explains.
 *
 * @param ofLastChange the latest epoch in which any copy changed
 * @param forChanges the epoch of a change made now: one that no stale copy has seen
 */
public record Epochs(long ofLastChange, long forChanges) {
    public static Epochs of(Collection<TrackedTable> tables) {
        long changed = 0;
        long next = 0;
        for (TrackedTable table : tables) {
            changed = Math.max(changed, table.changedIn());
            if (table instanceof TrackedTable.Stale stale) {
                next = Math.max(next, stale.lastEpoch() + 1);
            }
        }
        return new Epochs(changed, next);
    }

    /** A stale table and another that has changed since. */
    public record Mismatch(TrackedTable.Stale stale, TableName other) {}

    /** Empty if there was a source commit at which all these tables held what their copies hold. */
    public static Optional<Mismatch> mismatch(Collection<TrackedTable> tables) {
        return oldest(tables)
                .flatMap(stale -> tables.stream()
                        .filter(other -> other.changedIn() > stale.lastEpoch()
                                && !other.name().equals(stale.name()))
                        .findFirst()
                        .map(other -> new Mismatch(stale, other.name())));
    }

    public static Optional<TrackedTable.Stale> oldest(Collection<TrackedTable> tables) {
        return tables.stream()
                .filter(TrackedTable.Stale.class::isInstance)
                .map(TrackedTable.Stale.class::cast)
                .min(Comparator.comparingLong(TrackedTable.Stale::lastEpoch));
    }
}
