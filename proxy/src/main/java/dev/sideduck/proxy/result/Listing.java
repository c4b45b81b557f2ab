package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small result that is made in Java. */
public record Listing(List<OutputColumn> columns, List<List<Value>> rows) {
    public static final Collation SYSTEM_COLLATION = new Collation("utf8mb3_general_ci");
    public static final ColumnType TEXT = text(1024);
    public static final ColumnType NUMBER = new ColumnType.Int(8, false, false, ColumnType.UNSPECIFIED);

    /** Labels are separated by commas; one that starts with {@code #} names a column of integers. */
    public static Listing of(String labels, List<List<Value>> rows) {
        return new Listing(
                Arrays.stream(labels.split(",\\s*", -1))
                        .map(label -> label.startsWith("#") ? column(label.substring(1), NUMBER) : column(label, TEXT))
                        .toList(),
                rows);
    }

    public static OutputColumn column(String label, ColumnType type) {
        return new OutputColumn(label, type, true, null);
    }

    public static ColumnType text(long length) {
        return new ColumnType.Text(ColumnType.Size.VARYING, length, SYSTEM_COLLATION);
    }

    /** A row of nulls, integers and text. */
    public static List<Value> row(@Nullable Object... cells) {
        List<Value> row = new ArrayList<>(cells.length);
        for (Object cell : cells) {
            if (cell instanceof Long || cell instanceof Integer) {
                row.add(Value.of(((Number) cell).longValue()));
            } else {
                row.add(cell == null ? Value.NULL : Value.of(cell.toString()));
            }
        }
        return row;
    }

    public Listing withRows(List<List<Value>> newRows) {
        return new Listing(columns, newRows);
    }

    public Rows open() {
        return new Rows() {
            private boolean sent;

            @Override
            public List<OutputColumn> columns() {
                return columns;
            }

            @Override
            public @Nullable RowPayloads next(DisplaySettings format) {
                RowPayloads batch = sent ? null : RowPayloads.of(columns, rows, format);
                sent = true;
                return batch;
            }
        };
    }
}
