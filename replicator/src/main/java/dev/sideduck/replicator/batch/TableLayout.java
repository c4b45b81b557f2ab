package dev.sideduck.replicator.batch;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.Codecs;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a source table's columns map to those of its copy. It holds codecs, so it serves one thread.
 *
 * @param key the columns that identify a row; empty if there are none, or if one of them is not replicated
 * @param sortedBy a column outside the key by which most stored rows are in order
 */
public record TableLayout(
        TableSchema source,
        TableName storedName,
        List<LayoutColumn> columns,
        List<LayoutColumn> key,
        @Nullable LayoutColumn sortedBy) {
    public TableLayout(TableSchema source, TableName storedName, List<LayoutColumn> columns, List<LayoutColumn> key) {
        this(source, storedName, columns, key, null);
    }

    public static TableLayout of(TableSchema source, StoredTable stored, Charsets charsets) {
        List<LayoutColumn> columns = stored.schema().columns().stream()
                .map(column -> column(source, column, stored.datesAsText().contains(column.name()), charsets))
                .toList();
        List<Integer> keyIndexes = source.rowKey().stream()
                .flatMap(index -> index.parts().stream())
                .map(part -> stored.schema().indexOf(String.valueOf(part.column())))
                .toList();
        List<LayoutColumn> key = keyIndexes.contains(-1)
                ? List.of()
                : keyIndexes.stream().map(columns::get).toList();
        return new TableLayout(
                source,
                stored.storedName(),
                columns,
                key,
                columns.stream()
                        .filter(column -> column.name().equals(stored.sortedBy()))
                        .findFirst()
                        .orElse(null));
    }

    public static LayoutColumn column(TableSchema source, Column column, boolean datesAsText, Charsets charsets) {
        return new LayoutColumn(column, source.indexOf(column.name()), Codecs.of(column, datesAsText, charsets));
    }

    public Optional<LayoutColumn> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public String sqlName() {
        return DuckSql.table(storedName);
    }

    /** The same columns in another table. */
    public TableLayout in(TableName other) {
        return new TableLayout(source, other, columns, key);
    }

    public String declarations() {
        return columns.stream().map(LayoutColumn::declaration).collect(Collectors.joining(", "));
    }

    public String columnNames() {
        return columns.stream().map(LayoutColumn::sqlName).collect(Collectors.joining(", "));
    }

    /** The condition that the row {@code t} has a key, given an expression for each of its parts. */
    public String sameKey(IntFunction<String> part) {
        return IntStream.range(0, key.size())
                .mapToObj(i -> "t." + key.get(i).sqlName() + " = " + part.apply(i))
                .collect(Collectors.joining(" AND "));
    }

    /** Whether the columns' types allow for a row of {@link RowBatch#LONG_ROW} characters. */
    public boolean mayHoldLongRows() {
        return columns.stream().mapToLong(LayoutColumn::greatestLength).sum() >= RowBatch.LONG_ROW;
    }

    /** Makes sure that logged rows have the tracked shape. Some indexes add hidden columns at the end. */
    public static void check(TableSchema source, List<LayoutColumn> columns, CellFormat[] formats) {
        long mayHide = source.indexes().stream()
                .mapToLong(index -> (index.kind() == Index.Kind.UNIQUE ? 1 : 0)
                        + index.parts().stream()
                                .filter(part -> part.column() == null)
                                .count())
                .sum();
        int hidden = formats.length - source.columns().size();
        if (hidden < 0 || hidden > mayHide) {
            throw new UndecodableException("the binlog has " + formats.length + " columns where "
                    + source.columns().size() + " are known");
        }
        for (LayoutColumn column : columns) {
            if (!column.codec().accepts(formats[column.sourceIndex()])) {
                throw new UndecodableException("column " + column.name() + " has another type in the binlog");
            }
        }
    }
}
