package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A column that appeared in a replicated table.
 *
 * @param seen how many logged rows have carried a value for it
 * @param sample the first of those values, cut short; this is row data
 */
public record Drift(
        TableName table,
        String column,
        ColumnType type,
        Action action,
        long firstSeenMillis,
        long seen,
        @Nullable String sample) {
    /** What was done. */
    public enum Action {
        ADDED,
        SKIPPED,
        PAUSED
    }

    public boolean concerns(TableName otherTable, String otherColumn) {
        return table.equals(otherTable) && column.equalsIgnoreCase(otherColumn);
    }

    public Drift movedTo(TableName newTable, String newColumn) {
        return new Drift(newTable, newColumn, type, action, firstSeenMillis, seen, sample);
    }
}
