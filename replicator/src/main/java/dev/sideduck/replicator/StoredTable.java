package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.List;
import java.util.Objects;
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
 * @param pathColumns hidden ones, in the table behind its view
 * @param sortedBy the column by which it was last sorted, if that is no part of its key
 * @param hasView whether its stored name belongs to a view; only a catalog's tables say
 * @param visibleRows for a user who may see only a part, the DuckDB query that stands for the table
 */
public record StoredTable(
        TableSchema schema,
        TableName storedName,
        boolean omitsColumns,
        Set<String> datesAsText,
        Set<TextFact> textFacts,
        List<PathColumn> pathColumns,
        @Nullable String sortedBy,
        boolean hasView,
        @Nullable String visibleRows) {

    /** The schema in the stored name of a temporary table. No database can be called so. */
    public static final String TEMPORARY = "";

    // MySQL allows no name to end in a space, so neither of these can be one of the source's.
    /** Is NULL in all rows but those that keep long ones apart. */
    public static final String SPACER_COLUMN = "\"spacer \"";
    /** Ends the name of a table that has hidden rows or columns. Its stored name belongs to a view. */
    public static final String BEHIND_VIEW = " with spacers ";

    /** Format 1 has no path columns. */
    public StoredTable {
        pathColumns = Objects.requireNonNullElse(pathColumns, List.of());
    }

    public StoredTable(
            TableSchema schema,
            TableName storedName,
            boolean omitsColumns,
            Set<String> datesAsText,
            Set<TextFact> textFacts) {
        this(schema, storedName, omitsColumns, datesAsText, textFacts, List.of(), null, false, null);
    }

    /** The part that one user may see. */
    public StoredTable restrictedTo(TableSchema visible, String select) {
        return new StoredTable(
                visible, storedName, omitsColumns, datesAsText, textFacts, List.of(), null, false, select);
    }

    /** With its pending changes, given a query that also has these path columns. */
    public StoredTable mergedBy(String select, List<PathColumn> paths) {
        return restrictedTo(schema, select).withStorage(paths, null);
    }

    public StoredTable withTextFacts(Set<TextFact> facts) {
        return new StoredTable(
                schema,
                storedName,
                omitsColumns,
                datesAsText,
                Set.copyOf(facts),
                pathColumns,
                sortedBy,
                hasView,
                visibleRows);
    }

    /** As {@link #sqlName}, with the path columns and DuckDB's {@code rowid}, which a view does not pass on. */
    public String sqlNameWithPaths() {
        if ((!hasView && pathColumns.isEmpty()) || visibleRows != null) {
            return sqlName();
        }
        return "(SELECT *" + (schema.column("rowid").isEmpty() ? ", rowid" : "") + " FROM "
                + DuckSql.table(new TableName(storedName.database(), storedName.table() + BEHIND_VIEW)) + " WHERE "
                + SPACER_COLUMN + " IS NULL)";
    }

    public StoredTable withStorage(List<PathColumn> paths, @Nullable String sortColumn) {
        return new StoredTable(
                schema, storedName, omitsColumns, datesAsText, textFacts, paths, sortColumn, hasView, visibleRows);
    }

    public StoredTable behindView() {
        return new StoredTable(
                schema, storedName, omitsColumns, datesAsText, textFacts, pathColumns, sortedBy, true, visibleRows);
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
