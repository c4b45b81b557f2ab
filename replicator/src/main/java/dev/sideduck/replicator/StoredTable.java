package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.Set;

/**
 * A table in DuckDB. Its columns have the source's names and order.
 *
 * @param schema the source's definition without the columns that are not replicated
 * @param storedName the DuckDB schema and table: the source's names, unless DuckDB would confuse them with others
 * @param omitsColumns whether the source has columns that the copy has not, so that {@code *} means less here
 * @param datesAsText DATE and DATETIME columns stored as VARCHAR because they hold impossible dates
 * @param textFacts about its text, ENUM and SET columns
 */
public record StoredTable(
        TableSchema schema,
        TableName storedName,
        boolean omitsColumns,
        Set<String> datesAsText,
        Set<TextFact> textFacts) {

    public StoredTable withTextFacts(Set<TextFact> facts) {
        return new StoredTable(schema, storedName, omitsColumns, datesAsText, Set.copyOf(facts));
    }

    /** The table's full name, quoted for DuckDB. */
    public String sqlName() {
        return DuckSql.table(storedName);
    }
}
