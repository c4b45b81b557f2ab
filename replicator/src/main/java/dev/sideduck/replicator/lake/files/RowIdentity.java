package dev.sideduck.replicator.lake.files;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.tables.Selection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A number that is computed alike from a stored row and from its twin in the lake: the key if that is one integer, and
 * otherwise a hash of the key or, without one, of the row. Rows may share a number. They are then rewritten together.
 */
public final class RowIdentity {
    private final List<LakeColumn> columns;
    private final ColumnType.@Nullable Int integerKey;

    static RowIdentity of(StoredTable table) {
        return new RowIdentity(table.schema(), table.datesAsText());
    }

    /** The same from the writer's view of the table. */
    public static RowIdentity of(TableLayout layout) {
        List<String> omitted = layout.source().columns().stream()
                .map(Column::name)
                .filter(name -> layout.column(name).isEmpty())
                .toList();
        return new RowIdentity(
                Selection.without(layout.source(), omitted),
                layout.columns().stream()
                        .filter(column -> column.codec().duckType().equals("VARCHAR"))
                        .map(LayoutColumn::name)
                        .collect(Collectors.toSet()));
    }

    private RowIdentity(TableSchema schema, Set<String> storedAsText) {
        List<Column> key = schema.rowKey().stream()
                .flatMap(index -> index.parts().stream())
                .flatMap(part -> schema.column(String.valueOf(part.column())).stream())
                .toList();
        columns = (key.isEmpty() ? schema.columns() : key)
                .stream()
                        .map(column -> LakeColumn.of(column, storedAsText.contains(column.name())))
                        .filter(column -> column.type().isPrimitiveType())
                        .toList();
        integerKey = key.size() == 1 && key.get(0).type() instanceof ColumnType.Int integer ? integer : null;
    }

    /** The BIGINT expression over the stored table's columns. */
    public String ofStoredRow() {
        return of(integerKey != null ? column -> DuckSql.identifier(column.name()) : LakeColumn::value);
    }

    /** Tells the numbers of one way of counting from those of another. */
    public int kind() {
        return ofStoredRow().hashCode();
    }

    String of(Function<LakeColumn, String> value) {
        if (integerKey == null) {
            return columns.stream()
                    .map(column -> ", " + value.apply(column))
                    .collect(Collectors.joining("", "CAST(hash(0", ") >> 1 AS BIGINT)"));
        }
        String key = value.apply(columns.get(0));
        return integerKey.unsigned() && integerKey.bytes() == Long.BYTES
                ? "CAST(CAST(" + key + " AS UBIGINT) & " + Long.MAX_VALUE + "::UBIGINT AS BIGINT)"
                : "CAST(" + key + " AS BIGINT)";
    }

    /** A condition that lets DuckDB skip old rows, and holds for each stored row whose number is at least this. */
    String atLeast(long least) {
        return integerKey == null ? "true" : DuckSql.identifier(columns.get(0).name()) + " >= " + least;
    }

    /** Changes whenever the numbers might, as hashes may with DuckDB's version. */
    String fingerprint(String duckDbVersion) {
        return of(LakeColumn::name) + (integerKey == null ? duckDbVersion : "");
    }
}
