package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Measures what updates have done to stored tables. Each one deletes a row where it was and appends it at the end. */
final class Wear {
    private static final int LEAST_DEAD_ROWS = 2 * RowBatch.ROW_GROUP;

    // Fewer are read in about 10 ms, which is not worth the room that a second copy takes.
    private static final int LEAST_GROUPS_PER_KEY = 64;

    private static final int UNSORTED_PARTS = 16;

    private Wear() {}

    /** More than DuckDB leaves when it is free to merge row groups, which is up to a third of the live rows. */
    static boolean isBloated(long storedRows, long liveRows) {
        return storedRows - liveRows >= Math.max(LEAST_DEAD_ROWS, liveRows / 2);
    }

    /** The key's first column, if it is an integer. DuckDB knows too little of a row group's strings to skip it. */
    static Optional<Column> sortColumn(TableSchema schema) {
        return schema.rowKey()
                .flatMap(key -> schema.column(String.valueOf(key.parts().get(0).column())))
                .filter(column -> column.type() instanceof ColumnType.Int);
    }

    static boolean isLarge(long liveRows) {
        return liveRows >= LEAST_GROUPS_PER_KEY * RowBatch.ROW_GROUP;
    }

    /**
     * Whether finding a value of the columns means reading a sixteenth of the table more than it would after a sort. The
     * rows themselves are read, as a row group's statistics tell nothing of a second column.
     */
    static boolean isUnsorted(StoreConnection store, StoredTable table, List<String> orderBy, long liveRows) {
        if (liveRows <= RowBatch.ROW_GROUP) {
            return false;
        }
        String position = orderBy.stream()
                .map(column -> DuckSql.identifier(column) + ", 'ASC NULLS FIRST'")
                .collect(Collectors.joining(", ", "create_sort_key(", ")"));
        long needlessRows = store.query(
                        """
                        WITH ranges AS (
                            SELECT n // %d AS id, min(position) AS low, max(position) AS high, count(*) AS size
                            FROM (SELECT row_number() OVER () - 1 AS n, %s AS position FROM %s) GROUP BY id)
                        SELECT coalesce(sum(a.size * b.size), 0) // greatest((SELECT sum(size) FROM ranges), 1)
                        FROM ranges a JOIN ranges b ON a.id < b.id AND a.low < b.high AND b.low < a.high""".formatted(RowBatch.ROW_GROUP, position, table.sqlName()), row -> row.getLong(1))
                .get(0);
        return needlessRows >= liveRows / UNSORTED_PARTS && store.tables().canSort(table.storedName());
    }

    /** Whether finding a key means reading an eighth of a large table, because the ranges of its row groups overlap. */
    static boolean isScattered(StoreConnection store, StoredTable table, long liveRows) {
        Optional<Column> column = sortColumn(table.schema());
        if (!isLarge(liveRows) || column.isEmpty() || !store.tables().canSort(table.storedName())) {
            return false;
        }
        long groupsPerKey = store.query(
                        """
                        WITH ranges AS (
                          SELECT min(stats.min::HUGEINT) AS low, max(stats.max::HUGEINT) AS high
                          FROM pragma_storage_info(?) WHERE column_name = ? GROUP BY row_group_id)
                        SELECT count(*) // (SELECT greatest(count(*), 1) FROM ranges)
                        FROM ranges a JOIN ranges b ON a.low > b.low AND a.low < b.high""",
                        row -> row.getLong(1),
                        DuckSql.table(store.tables().physical(table.storedName())),
                        column.get().name())
                .get(0);
        return groupsPerKey >= Math.max(LEAST_GROUPS_PER_KEY, liveRows / RowBatch.ROW_GROUP / 8);
    }
}
