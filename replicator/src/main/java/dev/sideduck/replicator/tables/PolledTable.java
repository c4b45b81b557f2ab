package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.StoredTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table in cursor or full mode. Moments are nanoseconds since 1970.
 *
 * @param stored null before the first copy
 * @param sourceColumns the names of all the source's columns at the last poll
 * @param asOf when the last poll that succeeded began
 * @param fullAsOf when the last full copy began; 0 to have the next poll make one
 * @param cursor null if every poll is a full copy
 * @param note why the last poll failed, or why a table in cursor mode is copied in full
 * @param stopped whether the last poll failed in a way that takes a change of the rows or the settings
 */
public record PolledTable(
        TableName name,
        @Nullable StoredTable stored,
        List<String> sourceColumns,
        long asOf,
        long fullAsOf,
        @Nullable Cursor cursor,
        int copies,
        @Nullable String note,
        boolean stopped) {
    /**
     * How far a cursor column has been read. Values are as MySQL prints them.
     *
     * @param settled no row below it can still appear; null if that is true of no value yet
     * @param marks the highest value at each poll since, oldest first
     */
    public record Cursor(String column, @Nullable String settled, List<Mark> marks) {}

    /** The highest cursor value at a moment. */
    public record Mark(long moment, String value) {}

    public static PolledTable wanted(TableName name, long now) {
        return new PolledTable(name, null, List.of(), now, 0, null, 0, null, false);
    }

    public PolledTable failed(String reason, boolean stops) {
        return new PolledTable(name, stored, sourceColumns, asOf, fullAsOf, cursor, copies, reason, stops);
    }

    public PolledTable dueInFull(@Nullable StoredTable newStored) {
        return new PolledTable(name, newStored, sourceColumns, asOf, 0, cursor, copies, note, false);
    }
}
