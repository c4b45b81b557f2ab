package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.types.ColumnBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Keeps long rows apart. DuckDB reads, logs and compresses 2,048 neighbouring rows at a time, whatever their size, and
 * cannot spill them. So a row is followed by one spacer for each {@link RowBatch#LONG_ROW} bytes that it holds, and no
 * such run exceeds 16 MiB and one row. Spacers are live rows, since a checkpoint would close up deleted ones.
 *
 * <p>The name of a table with spacers belongs to a view that hides them. A spacer has its row's key, a hash of the
 * row's identity in {@link #COLUMN}, and NULL elsewhere. A table with {@link PathColumn}s has such a view too.
 */
public final class Spacers {
    static final String COLUMN = StoredTable.SPACER_COLUMN;
    private static final String SUFFIX = StoredTable.BEHIND_VIEW;

    private Spacers() {}

    /** The table behind the view. */
    static TableName tableBehind(TableName view) {
        return new TableName(view.database(), view.table() + SUFFIX);
    }

    /** The name by which a table of DuckDB's catalog is read. */
    public static TableName visibleName(TableName table) {
        return table.table().endsWith(SUFFIX)
                ? new TableName(
                        table.database(),
                        table.table().substring(0, table.table().length() - SUFFIX.length()))
                : table;
    }

    static boolean existAny(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            List<String> behind = new ArrayList<>();
            try (ResultSet views =
                    statement.executeQuery("SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal")) {
                while (views.next()) {
                    behind.add(DuckSql.table(tableBehind(new TableName(views.getString(1), views.getString(2)))));
                }
            }
            for (String table : behind) {
                try (ResultSet row = statement.executeQuery(
                        "SELECT 1 FROM " + table + " WHERE " + COLUMN + " IS NOT NULL LIMIT 1")) {
                    if (row.next()) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    /** A SELECT of a table's rows without its spacers, and without these columns. */
    static String hidden(String table, List<PathColumn> paths) {
        return "SELECT * EXCLUDE (" + COLUMN + PathValues.names(paths) + ") FROM " + table + " WHERE " + COLUMN
                + " IS NULL";
    }

    /** Adds the spacers, and their column as the last, to a SELECT of the layout's columns. */
    static String added(TableLayout layout, String select) {
        String values = layout.columns().stream()
                .map(column -> (layout.key().contains(column) ? "t.%1$s" : "CASE WHEN %2$s = 0 THEN t.%1$s END AS %1$s")
                        .formatted(column.sqlName(), COLUMN))
                .collect(Collectors.joining(", "));
        return """
                SELECT %s, CASE WHEN %s > 0 THEN "owner " END AS %2$s FROM (
                  SELECT *, unnest(range(1 + %s)) AS %2$s FROM (SELECT *, %s AS "owner " FROM (%s) t(%s)) t) t""".formatted(values, COLUMN, needed(layout), owner(layout), select, layout.columnNames());
    }

    /** How many spacers follow row {@code t}. */
    static String needed(TableLayout layout) {
        return layout.columns().stream()
                .filter(column -> column.codec().width() == ColumnBuffer.VARIABLE)
                .map(column -> " + coalesce(" + bytes(column) + ", 0)")
                .collect(Collectors.joining("", "(0", ") // " + RowBatch.LONG_ROW));
    }

    /** The value that marks the spacers of row {@code t}. Rows that share it lose their spacers together, which is rare. */
    static String owner(TableLayout layout) {
        return (layout.key().isEmpty() ? layout.columns() : layout.key())
                .stream()
                        .map(Spacers::hashable)
                        .collect(Collectors.joining(", ", "CAST(hash(", ") >> 32 AS UINTEGER)"));
    }

    private static String hashable(LayoutColumn column) {
        String value = "t." + column.sqlName();
        return column.definition().type() instanceof ColumnType.Geometry ? "ST_AsWKB(" + value + ".shape)" : value;
    }

    private static String bytes(LayoutColumn column) {
        String value = hashable(column);
        return switch (column.codec().duckType()) {
            case "VARCHAR", "JSON" -> "strlen(" + value + ")";
            case "FLOAT[]" -> "4 * len(" + value + ")";
            default -> column.definition().type() instanceof ColumnType.Decimal ? "0" : "octet_length(" + value + ")";
        };
    }
}
