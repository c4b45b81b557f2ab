package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One use of a stored table in a query: what its indexes and its statistics say about its columns. */
record StoredScan(StoredTable table, String alias, Statistics statistics) {
    /** The table as FROM names it. */
    String sql() {
        return table.sqlNameWithPaths() + " AS " + alias;
    }

    ColumnRef column(String name) {
        return new ColumnRef(
                alias,
                DuckSql.identifier(table.schema().column(name).map(Column::name).orElse(name)),
                true);
    }

    Expr read(Column column, ZoneId zone) {
        String name = column.name();
        ColumnRef reference = new ColumnRef(alias, DuckSql.identifier(name), true);
        return StoredForms.read(
                        reference.sql(),
                        column.type(),
                        column.nullable(),
                        table.datesAsText().contains(name),
                        zone)
                .withTerm(reference)
                .withPaths(table.pathColumns().stream()
                        .filter(part -> part.column().equals(name))
                        .collect(Collectors.toMap(
                                part -> JsonPath.of(part.path()), part -> new ColumnRef(alias, part.sqlName(), true))));
    }

    private List<ColumnRef> parts(Index index) {
        return index.parts().stream()
                .map(part -> column(String.valueOf(part.column())))
                .toList();
    }

    /** The columns that identify its rows; none if it has no such key. */
    List<ColumnRef> rowKey() {
        return table.schema().rowKey().map(this::parts).orElse(List.of());
    }

    /** The sets of columns that identify its rows. */
    List<List<ColumnRef>> uniqueKeys() {
        TableSchema schema = table.schema();
        return schema.indexes().stream()
                .filter(Index::isUnique)
                .filter(index -> index.parts().stream()
                        .allMatch(part -> part.column() != null
                                && schema.column(part.column())
                                        .filter(column -> !column.nullable())
                                        .isPresent()))
                .map(this::parts)
                .toList();
    }

    /** An integer that numbers the rows in the order of InnoDB's clustered index, if there is one. */
    @Nullable
    String rowNumber() {
        List<ColumnRef> key = rowKey();
        if (key.isEmpty()) {
            return table.schema().column("rowid").isEmpty() ? alias + ".rowid" : null;
        }
        Optional<Column> only = table.schema()
                .rowKey()
                .filter(index -> key.size() == 1)
                .flatMap(index -> table.schema()
                        .column(String.valueOf(index.parts().get(0).column())));
        return only.filter(column -> column.type() instanceof ColumnType.Int).isPresent()
                ? key.get(0).sql()
                : null;
    }

    /** Whether the column is in an index, or with {@code first} at the start of one. */
    boolean isIndexed(ColumnRef column, boolean first) {
        return table.schema().indexes().stream()
                .map(index -> parts(index).indexOf(column))
                .anyMatch(place -> first ? place == 0 : place >= 0);
    }

    long rows() {
        return statistics.rows(table);
    }

    long distinctValues(ColumnRef column) {
        return statistics.distinctValues(table, unquoted(column));
    }

    Optional<Statistics.Range> range(ColumnRef column, boolean temporal) {
        return statistics.range(table, unquoted(column), temporal);
    }

    private static String unquoted(ColumnRef column) {
        return column.name().substring(1, column.name().length() - 1).replace("\"\"", "\"");
    }
}
