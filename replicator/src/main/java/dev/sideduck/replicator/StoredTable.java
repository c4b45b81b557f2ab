package dev.sideduck.replicator;

import dev.sideduck.replicator.schema.TableName;
import dev.sideduck.replicator.schema.TableSchema;
import java.util.Set;

/**
 * A table in DuckDB. Its columns have the source's names and order.
 *
 * @param schema the source's definition without the columns that are not replicated
 * @param storedName the DuckDB schema and table: the source's names, unless DuckDB would confuse them with others
 * @param omitsColumns whether the source has columns that the copy has not, so that {@code *} means less here
 * @param datesAsText DATE and DATETIME columns stored as VARCHAR because they hold impossible dates
 * @param plainAscii text, ENUM and SET columns in which every character is between space and tilde
 */
public record StoredTable(
        TableSchema schema,
        TableName storedName,
        boolean omitsColumns,
        Set<String> datesAsText,
        Set<String> plainAscii) {

    public StoredTable withPlainAscii(Set<String> columns) {
        return new StoredTable(schema, storedName, omitsColumns, datesAsText, Set.copyOf(columns));
    }

    /** The table's full name, quoted for DuckDB. */
    public String sqlName() {
        return DuckSql.table(storedName);
    }
}
