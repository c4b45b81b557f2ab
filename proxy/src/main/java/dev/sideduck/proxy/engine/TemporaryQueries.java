package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.temporary.TemporaryRows;
import dev.sideduck.proxy.temporary.TemporarySpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The queries that do the work of one write. They are in MySQL's dialect, so keys compare under their collations. */
record TemporaryQueries(Reads reads, TemporarySpace space, ParsedStatement statement, List<Value> parameters) {
    /** Our own queries name no other table. */
    static final TableName NUMBERED = new TableName("sideduck", "numbered");

    List<OutputColumn> describe(Query query) {
        return reads.describe(statement, query, parameters);
    }

    /** Appends the rows of the client's statement, showing each batch to {@code check} first. */
    TemporaryRows append(TemporaryRows rows, Query.Stored more, Consumer<VectorSchemaRoot> check) {
        return append(rows, reads.open(statement, more, parameters), check);
    }

    TemporaryRows without(TemporaryRows rows, String alias, Node condition) {
        TableSchema table = rows.schema();
        List<Query.Item> columns = table.columns().stream()
                .<Query.Item>map(
                        column -> new Query.Labelled(new Node.Name(null, null, column.name()), column.name(), false))
                .toList();
        Node kept =
                Node.Call.of("IF", condition, new Node.Literal(Value.of(0), null), new Node.Literal(Value.of(1), null));
        From from = new From.Table(table.name().database(), table.name().table(), alias);
        Query select = new Query.Select(false, columns, from, kept, List.of(), false, null, List.of(), List.of());
        return append(TemporaryRows.none(table), unchanged(table, select), batch -> {});
    }

    /** Writes anew the rows that {@code rest} leaves: a query from FROM on, over {@link #NUMBERED}. */
    TemporaryRows rewrite(TemporaryRows rows, String rest) {
        TableSchema table = rows.schema();
        Statement select = Statement.of(
                "SELECT " + allColumns(table) + " FROM " + rest + " ORDER BY " + TemporaryRows.POSITION,
                reads.session().settings());
        Statement stored = select.about(unchanged(table, select.query()), "");
        return append(TemporaryRows.none(table), reads.openOver(rows.numbered(NUMBERED), stored), batch -> {});
    }

    /** The first row of a query over {@link #NUMBERED}; empty if it has none. */
    List<Value> firstRow(TemporaryRows rows, String sql) {
        Statement query = Statement.of(sql + " LIMIT 1", reads.session().settings());
        return reads.values(reads.openOver(rows.numbered(NUMBERED), query), 1).stream()
                .findFirst()
                .orElse(List.of());
    }

    static String allColumns(TableSchema table) {
        return IntStream.range(0, table.columns().size()).mapToObj(i -> "c" + i).collect(Collectors.joining(", "));
    }

    private static Query.Stored unchanged(TableSchema table, Query query) {
        List<Query.Target> targets = new ArrayList<>();
        table.columns()
                .forEach(column ->
                        targets.add(new Query.Target(column, targets.size(), () -> TemporaryInsert.NULL, null)));
        return new Query.Stored(targets, query, List.of());
    }

    private TemporaryRows append(TemporaryRows rows, QueryRows more, Consumer<VectorSchemaRoot> check) {
        TemporaryRows all = rows;
        try (more) {
            while (more.result().next()) {
                check.accept(more.result().batch());
                all = reads.session()
                        .temporaryTables()
                        .append(all, more.result().batch(), space);
            }
        }
        return all;
    }
}
