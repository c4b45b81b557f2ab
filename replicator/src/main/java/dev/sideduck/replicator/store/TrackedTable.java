package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import org.jspecify.annotations.Nullable;

/**
 * A source table that replication follows: one that is selected, or one whose foreign-key actions reach such a table.
 *
 * @param lastSchema the source's definition when it was last known
 * @param stored what answers queries; null before the first copy, and for a table that is not selected
 * @param recopy null while the binlog keeps the table up to date
 * @param copies how many full copies were finished
 */
public record TrackedTable(
        TableName name,
        @Nullable TableSchema lastSchema,
        @Nullable StoredTable stored,
        @Nullable Recopy recopy,
        int copies) {

    /** The definition at the stream's position, or null if that is not known. */
    public @Nullable TableSchema currentSchema() {
        return recopy == null || recopy.staging() != null || recopy.keepsSchema() ? lastSchema : null;
    }

    /** The copy, old or new, whose columns are those of the current definition. */
    public @Nullable StoredTable currentColumns() {
        return recopy == null || recopy.keepsSchema() ? stored : recopy.staging();
    }

    /** The copy that takes the binlog's changes directly, if any. */
    public @Nullable StoredTable live() {
        return recopy == null ? stored : null;
    }

    public TrackedTable withStored(@Nullable StoredTable newStored) {
        return new TrackedTable(name, lastSchema, newStored, recopy, copies);
    }

    public TrackedTable withRecopy(Recopy newRecopy) {
        return new TrackedTable(name, lastSchema, stored, newRecopy, copies);
    }
}
