package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result. It arrives from DuckDB in its type's stored form, with two exceptions: a computed DECIMAL of
 * more than 38 digits arrives as a DECIMAL(38) of the same scale, and any DECIMAL, DATE or DATETIME may arrive as the VARCHAR that
 * MySQL shows.
 *
 * @param type null for MySQL's NULL type. That of a computed column carries MySQL's display length and decimals, in the
 *     width of an integer (sign included), the precision and scale of a decimal or a float, or the length of a string
 * @param origin null for a computed column
 */
public record OutputColumn(
        String label,
        @Nullable ColumnType type,
        boolean nullable,
        @Nullable Origin origin) {
    /** The column of a table that is selected as it is, and what the query calls that table. */
    public record Origin(TableName table, String tableAlias, String column) {}
}
