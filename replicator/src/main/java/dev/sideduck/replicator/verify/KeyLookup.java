package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks MySQL for rows by keys that DuckDB holds. Only for keys that MySQL can seek to. */
final class KeyLookup {
    private KeyLookup() {}

    /** What follows the table's name in the SELECT. It may also find keys that the collation holds to be equal. */
    static String of(StoreConnection store, TableLayout layout, String identities) {
        List<LayoutColumn> key = layout.key();
        String literals = IntStream.range(0, key.size())
                .mapToObj(i -> literal("k" + i, key.get(i).definition().type()))
                .collect(Collectors.joining(", "));
        List<String> conditions = store.query("SELECT " + literals + " FROM " + identities, row -> {
            // Spelt out, as MySQL does not always seek on a comparison of rows.
            StringJoiner parts = new StringJoiner(" AND ");
            for (int i = 0; i < key.size(); i++) {
                parts.add(TableName.quote(key.get(i).name()) + " = " + row.getString(i + 1));
            }
            return parts.toString();
        });
        return " FORCE INDEX ("
                + TableName.quote(layout.source().rowKey().orElseThrow().name()) + ") WHERE "
                + String.join(" OR ", conditions);
    }

    private static String literal(String value, ColumnType type) {
        if (type instanceof ColumnType.Text) {
            return "'_utf8mb4 X''' || hex(" + value + ") || ''''";
        } else if (type instanceof ColumnType.Binary) {
            return "'_binary X''' || hex(" + value + ") || ''''";
        } else if (type instanceof ColumnType.Date) {
            return quotedDate(value);
        } else if (type instanceof ColumnType.DateTime || type instanceof ColumnType.Timestamp) {
            return quotedDate("CAST(" + value + " AS TIMESTAMP)");
        }
        return "CAST(" + value + " AS VARCHAR)";
    }

    private static String quotedDate(String value) {
        return "'''' || CASE WHEN isfinite(%1$s) THEN CAST(%1$s AS VARCHAR) ELSE '0000-00-00' END || ''''"
                .formatted(value);
    }
}
