package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.HashMap;
import java.util.Map;

/**
 * What the file's blocks hold.
 *
 * @param liveBytes what would be left without deleted rows and dropped tables
 */
record FileSpace(long usedBytes, long liveBytes) {
    private record Table(String sqlName, long storedRows) {}

    static FileSpace measure(StoreConnection store) {
        // Small tables share blocks.
        Map<Long, Double> liveShares = new HashMap<>();
        for (Table table : store.query(
                "SELECT schema_name, table_name, estimated_size FROM duckdb_tables() WHERE database_name = ? AND estimated_size > 0",
                row -> new Table(DuckSql.table(new TableName(row.getString(1), row.getString(2))), row.getLong(3)),
                DuckSql.DATABASE)) {
            double share = Math.min(1, store.count(table.sqlName()) / (double) table.storedRows());
            store.query(
                            "SELECT DISTINCT unnest(list_append(additional_block_ids, block_id)) FROM pragma_storage_info(?) WHERE block_id >= 0",
                            row -> row.getLong(1),
                            table.sqlName())
                    .forEach(block -> liveShares.merge(block, share, Math::max));
        }
        double liveBlocks =
                liveShares.values().stream().mapToDouble(share -> share).sum();
        return store.query(
                        "SELECT used_blocks * block_size, block_size FROM pragma_database_size() WHERE database_name = ?",
                        row -> new FileSpace(row.getLong(1), Math.round(liveBlocks * row.getLong(2))),
                        DuckSql.DATABASE)
                .get(0);
    }
}
