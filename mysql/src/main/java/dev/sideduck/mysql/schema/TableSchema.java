package dev.sideduck.mysql.schema;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a source table. Columns are in binlog order, invisible ones included.
 *
 * @param partitioning null unless it is known which rows each partition holds
 */
public record TableSchema(
        TableName name,
        List<Column> columns,
        List<Index> indexes,
        List<ForeignKey> foreignKeys,
        String engine,
        Collation defaultCollation,
        String comment,
        @Nullable Partitioning partitioning) {

    public TableSchema(
            TableName name,
            List<Column> columns,
            List<Index> indexes,
            List<ForeignKey> foreignKeys,
            String engine,
            Collation defaultCollation,
            String comment) {
        this(name, columns, indexes, foreignKeys, engine, defaultCollation, comment, null);
    }

    public TableSchema withPartitioning(@Nullable Partitioning newPartitioning) {
        return new TableSchema(name, columns, indexes, foreignKeys, engine, defaultCollation, comment, newPartitioning);
    }

    public TableSchema withName(TableName newName) {
        return new TableSchema(newName, columns, indexes, foreignKeys, engine, defaultCollation, comment, partitioning);
    }

    public TableSchema withIndexes(List<Index> newIndexes) {
        return new TableSchema(name, columns, newIndexes, foreignKeys, engine, defaultCollation, comment, partitioning);
    }

    public TableSchema withForeignKeys(List<ForeignKey> newKeys) {
        return new TableSchema(name, columns, indexes, newKeys, engine, defaultCollation, comment, partitioning);
    }

    /** The position of a column, whose name ignores case as in MySQL, or -1. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(column)) {
                return i;
            }
        }
        return -1;
    }

    public Optional<Column> column(String column) {
        int index = indexOf(column);
        return index < 0 ? Optional.empty() : Optional.of(columns.get(index));
    }

    /** The index that identifies a row: the primary key, else the first unique one on NOT NULL columns. */
    public Optional<Index> rowKey() {
        return indexes.stream()
                .filter(index -> index.kind() == Index.Kind.PRIMARY)
                .findFirst()
                .or(() -> indexes.stream().filter(this::identifiesRows).findFirst());
    }

    /** Whether no two rows can have the same values in these columns, NULLs apart. */
    public boolean isUnique(List<String> names) {
        return indexes.stream()
                .anyMatch(index -> index.isUnique()
                        && index.parts().stream()
                                .allMatch(
                                        part -> names.stream().anyMatch(name -> name.equalsIgnoreCase(part.column()))));
    }

    private boolean identifiesRows(Index index) {
        return index.kind() == Index.Kind.UNIQUE
                && index.parts().stream()
                        .allMatch(part -> part.column() != null
                                && column(part.column())
                                        .filter(c -> !c.nullable())
                                        .isPresent());
    }
}
