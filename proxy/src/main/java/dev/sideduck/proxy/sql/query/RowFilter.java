package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Narrows a stored table to the rows and columns that one user may see. No setting of a session has a say in it. */
public final class RowFilter {
    private RowFilter() {}

    public static void checkSyntax(String condition) {
        GeneratedColumns.parse(condition, Settings.of(false, 90000, null, ZoneOffset.UTC, (name, usual) -> usual));
    }

    /**
     * Throws a {@code QueryException} if a condition does not fit the table.
     *
     * @param others the tables that the conditions' subqueries may read
     */
    public static Relation.Stored apply(
            SourceServer server, StoredTable table, TableSchema visible, List<String> conditions, Relations others) {
        Settings settings = GeneratedColumns.settingsFor(server, table);
        Progress progress = new Progress();
        StoredScan scan = progress.scan(table, Statistics.NONE);
        BoundFrom row = TableBinder.columnsOf(scan, table.schema().name().table(), settings);
        ExpressionBinder expressions = QueryBinder.withoutSession(settings, others, progress);
        List<String> tests = new ArrayList<>();
        for (String condition : conditions) {
            Node node = GeneratedColumns.parse(condition, settings);
            Expr test = expressions.bind(node, Scope.EMPTY.inner(row, SelectList.NONE, Scope.Clause.WHERE));
            if (test.isVolatile()) {
                throw QueryException.notSupported("a filter that changes from one query to the next");
            }
            tests.add("(" + Numbers.toBool(test).sql() + ")");
        }
        List<String> columns =
                visible.columns().stream().map(Column::name).collect(Collectors.toCollection(ArrayList::new));
        if (visible.rowKey().isEmpty() && table.schema().column("rowid").isEmpty()) {
            columns.add("rowid");
        }
        return new Relation.Stored(table.restrictedTo(visible, select(scan, columns, tests)), progress.tables());
    }

    /**
     * DuckDB may run a reader's expression before the filter, and an error would then quote a hidden value. So each
     * column is NULL in the rows that the filter is about to drop.
     */
    private static String select(StoredScan scan, List<String> columns, List<String> tests) {
        List<String> values = new ArrayList<>();
        List<String> masked = new ArrayList<>();
        for (String column : columns) {
            String name = DuckSql.identifier(column);
            String position = "c" + values.size();
            values.add(scan.alias() + "." + name + " AS " + position);
            masked.add((tests.isEmpty() ? position : "CASE WHEN visible THEN " + position + " END") + " AS " + name);
        }
        values.add((tests.isEmpty() ? "TRUE" : String.join(" AND ", tests)) + " AS visible");
        return "SELECT " + String.join(", ", masked) + " FROM (SELECT " + String.join(", ", values) + " FROM "
                + scan.sql() + ") WHERE visible";
    }
}
