package dev.sideduck.replicator.store;

import java.util.List;

/** What copies under way have done so far. A note commits together with the rows that it describes. */
public final class CopyProgress {
    private static final String TABLE = Metadata.table("copy_progress");
    static final String CREATE = "CREATE TABLE " + TABLE + " (copy BIGINT, lane INTEGER, step BIGINT, note VARCHAR)";

    private CopyProgress() {}

    /** Notes are only added, so that writers of different ranges never conflict. */
    public static void add(StoreConnection store, long copy, int range, long step, Object note) {
        store.executeOften("INSERT INTO " + TABLE + " VALUES (?, ?, ?, ?)", copy, range, step, StateJson.write(note));
    }

    /** The latest note of each range. */
    public static <T> List<T> latest(StoreConnection store, long copy, Class<T> type) {
        return store.query(
                "SELECT arg_max(note, step) FROM " + TABLE + " WHERE copy = ? GROUP BY lane ORDER BY lane",
                row -> StateJson.read(row.getString(1), type),
                copy);
    }

    /** Forgets all copies but those in a list of ids, written for SQL. */
    public static void keepOnly(StoreConnection store, String ids) {
        store.execute("DELETE FROM " + TABLE + " WHERE copy NOT IN (" + ids + ")");
    }
}
