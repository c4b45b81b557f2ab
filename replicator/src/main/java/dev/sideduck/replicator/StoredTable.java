package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table in DuckDB. Its columns have the source's names and order.
 *
 * @param schema the source's definition without the columns that are not replicated
 * @param storedName the DuckDB schema and table: the source's names, unless DuckDB would confuse them with others
 * @param omitsColumns whether the source has columns that the copy has not, so that {@code *} means less here
 * @param datesAsText DATE and DATETIME columns stored as VARCHAR because they hold impossible dates
 * @param textFacts about its text, ENUM and SET columns
 * @param visibleRows for a user who may see only a part, the DuckDB query that stands for the table
 */
public record StoredTable(
        TableSchema schema,
        TableName storedName,
        boolean omitsColumns,
        Set<String> datesAsText,
        Set<TextFact> textFacts,
        @Nullable String visibleRows) {

    /** The schema in the stored name of a temporary table. No database can be called so. */
    public static final String TEMPORARY = "";

    public StoredTable(
            TableSchema schema,
            TableName storedName,
            boolean omitsColumns,
            Set<String> datesAsText,
            Set<TextFact> textFacts) {
        this(schema, storedName, omitsColumns, datesAsText, textFacts, null);
    }

    /** The part that one user may see. */
    public StoredTable restrictedTo(TableSchema visible, String select) {
        return new StoredTable(visible, storedName, omitsColumns, datesAsText, textFacts, select);
    }

    public StoredTable withTextFacts(Set<TextFact> facts) {
        return new StoredTable(schema, storedName, omitsColumns, datesAsText, Set.copyOf(facts), visibleRows);
    }

    /** What stands for it in DuckDB's FROM: its full name, unless only a part is visible. */
    public String sqlName() {
        if (visibleRows != null) {
            return "(" + visibleRows + ")";
        }
        return storedName.database().equals(TEMPORARY)
                ? "temp.main." + DuckSql.identifier(storedName.table())
                : DuckSql.table(storedName);
    }
}
