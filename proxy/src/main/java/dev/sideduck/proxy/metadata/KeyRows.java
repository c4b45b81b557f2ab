package dev.sideduck.proxy.metadata;

import static dev.sideduck.proxy.metadata.SchemaRows.CATALOG;
import static dev.sideduck.proxy.result.Listing.row;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.StoredTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of information_schema that describe a table's indexes and keys as they are on the source. */
record KeyRows(VisibleSchema visible) {
    Stream<List<Value>> statistics(TableSchema table) {
        return table.indexes().stream()
                .flatMap(index -> IntStream.range(0, index.parts().size()).mapToObj(i -> statistic(table, index, i)));
    }

    private static List<Value> statistic(TableSchema table, Index index, int position) {
        Index.Part part = index.parts().get(position);
        boolean nullable = part.column() == null
                || table.column(part.column()).map(Column::nullable).orElse(true);
        boolean btree = index.kind() != Index.Kind.FULLTEXT && index.kind() != Index.Kind.SPATIAL;
        return row(
                CATALOG,
                table.name().database(),
                table.name().table(),
                isUnique(index) ? 0 : 1,
                table.name().database(),
                index.name(),
                position + 1,
                part.column(),
                index.kind() == Index.Kind.FULLTEXT ? null : part.descending() ? "D" : "A",
                0,
                part.prefixLength() == 0 ? null : (Object) part.prefixLength(),
                null,
                nullable ? "YES" : "",
                btree ? "BTREE" : index.kind(),
                "",
                "",
                "YES",
                null);
    }

    Stream<List<Value>> keyColumns(TableSchema table) {
        Stream<List<Value>> unique = uniqueIndexes(table)
                .flatMap(index -> IntStream.range(0, index.parts().size())
                        .filter(i -> index.parts().get(i).column() != null)
                        .mapToObj(i -> keyColumn(
                                table, index.name(), index.parts().get(i).column(), i, null)));
        Stream<List<Value>> foreign = foreignKeys(table)
                .flatMap(key -> IntStream.range(0, key.columns().size())
                        .mapToObj(
                                i -> keyColumn(table, key.name(), key.columns().get(i), i, key)));
        return Stream.concat(unique, foreign);
    }

    private static List<Value> keyColumn(
            TableSchema table, String name, @Nullable String column, int position, @Nullable ForeignKey key) {
        String database = table.name().database();
        List<Value> row =
                row(CATALOG, database, name, CATALOG, database, table.name().table(), column, position + 1);
        row.addAll(
                key == null
                        ? row(null, null, null, null)
                        : row(
                                position + 1,
                                key.parent().database(),
                                key.parent().table(),
                                key.parentColumns().get(position)));
        return row;
    }

    Stream<List<Value>> constraints(TableSchema table) {
        return Stream.concat(
                uniqueIndexes(table)
                        .map(index -> constraint(
                                table, index.name(), index.kind() == Index.Kind.PRIMARY ? "PRIMARY KEY" : "UNIQUE")),
                foreignKeys(table).map(key -> constraint(table, key.name(), "FOREIGN KEY")));
    }

    private static List<Value> constraint(TableSchema table, String name, String type) {
        String database = table.name().database();
        return row(CATALOG, database, name, database, table.name().table(), type, "YES");
    }

    Stream<List<Value>> references(TableSchema table) {
        return foreignKeys(table)
                .map(key -> row(
                        CATALOG,
                        table.name().database(),
                        key.name(),
                        CATALOG,
                        key.parent().database(),
                        parentIndex(key),
                        "NONE",
                        words(key.onUpdate()),
                        words(key.onDelete()),
                        table.name().table(),
                        key.parent().table()));
    }

    /** A key would give away the name and columns of a parent that the user may not read. */
    Stream<ForeignKey> foreignKeys(TableSchema table) {
        return table.foreignKeys().stream().filter(key -> visible.user().mayRead(key.parent()));
    }

    static String words(ForeignKey.Action action) {
        return action.name().replace('_', ' ');
    }

    private @Nullable String parentIndex(ForeignKey key) {
        StoredTable parent = visible.catalog().tables().get(key.parent());
        List<String> wanted = key.parentColumns();
        return Stream.ofNullable(parent)
                .flatMap(table -> table.schema().indexes().stream())
                .filter(index -> index.parts().size() >= wanted.size()
                        && IntStream.range(0, wanted.size())
                                .allMatch(i -> wanted.get(i)
                                        .equalsIgnoreCase(index.parts().get(i).column())))
                .map(Index::name)
                .findFirst()
                .orElse(null);
    }

    private static Stream<Index> uniqueIndexes(TableSchema table) {
        return table.indexes().stream().filter(KeyRows::isUnique);
    }

    private static boolean isUnique(Index index) {
        return index.kind() == Index.Kind.PRIMARY || index.kind() == Index.Kind.UNIQUE;
    }
}
