package dev.sideduck.proxy.sql.query;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.replicator.DuckSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts rows that are made in Java into a query, as one JSON text: DuckDB reads that far faster than VALUES. */
final class VirtualTables {
    private VirtualTables() {}

    /** The conditions of WHERE that compare a column, which may be this table's, with a plain text. */
    static Map<String, String> filters(From.Table table, @Nullable Node where, Function<Node, Expr> constants) {
        Map<String, String> filters = new HashMap<>();
        for (Node.Call call : Equalities.conjuncts(where)) {
            boolean like = call.name().equals("LIKE") && call.arguments().size() == 2;
            if ((like || call.name().equals("="))
                    && call.arguments().get(0) instanceof Node.Name name
                    && (name.table() == null || name.table().equalsIgnoreCase(table.alias()))
                    && isConstant(call.arguments().get(1))
                    && constants.apply(call.arguments().get(1)).constant() instanceof Value.Text text
                    && text.value().matches(like ? "[!-~&&[^%_\\\\]]++" : "[!-~]++")) {
                filters.put(name.column(), text.value());
            }
        }
        return filters;
    }

    private static boolean isConstant(Node node) {
        return node instanceof Node.Literal
                || node instanceof Node.Parameter
                || node.equals(Node.Call.of("DATABASE"))
                || node.equals(Node.Call.of("SCHEMA"));
    }

    static QueryBlock read(Relation.Virtual table, Map<String, String> filters, String alias) {
        Map<String, String> own = new HashMap<>();
        filters.forEach((name, text) -> table.schema().column(name).ifPresent(column -> own.put(column.name(), text)));
        List<List<Value>> rows = table.rows().apply(own);
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        for (List<Value> row : rows) {
            ArrayNode cells = json.addArray();
            row.forEach(value -> cells.add(text(value)));
        }
        List<Field> columns = new ArrayList<>();
        for (Column column : table.schema().columns()) {
            int index = columns.size();
            Expr shape = Expr.of("", column.type(), column.nullable());
            boolean ascii = rows.stream()
                    .allMatch(
                            row -> !(row.get(index) instanceof Value.Text text) || Literals.isPlainAscii(text.value()));
            columns.add(new Field(column.name(), shape.withText(shape.coercibility(), ascii), null));
        }
        return ofCells(DuckSql.string(json.toString()), columns, alias);
    }

    /** Reads a JSON array of rows, each an array of texts, as columns of these types. */
    static QueryBlock ofCells(String json, List<Field> columns, String alias) {
        List<Field> fields = new ArrayList<>();
        for (Field column : columns) {
            Expr shape = column.value();
            String cell = alias + ".c0[" + (fields.size() + 1) + "]";
            String sql = shape.kind() == Kind.BYTES
                    ? Sql.call("encode", cell)
                    : Sql.cast(cell, StoredForms.duckDbType(shape.type()));
            fields.add(column.with(shape.withSql(shape.kind() == Kind.DOUBLE ? Sql.cast(sql, "DOUBLE") : sql)));
        }
        return QueryBlock.of(
                fields,
                " FROM (SELECT unnest(cells) AS c0, unnest(range(len(cells))) AS o0 FROM (SELECT "
                        + Sql.call("from_json", json, "'[[\"VARCHAR\"]]'") + " AS cells)) AS " + alias,
                RowOrder.of(List.of(RowOrder.SortKey.ascending(alias + ".o0"))));
    }

    private static @Nullable String text(Value value) {
        if (value instanceof Value.Text text) {
            return text.value();
        } else if (value instanceof Value.Int number) {
            return number.value().toString();
        } else if (value instanceof Value.DateTime dateTime) {
            return dateTime.text();
        } else if (value instanceof Value.Null) {
            return null;
        }
        throw new IllegalArgumentException("A virtual table cannot hold " + value);
    }
}
