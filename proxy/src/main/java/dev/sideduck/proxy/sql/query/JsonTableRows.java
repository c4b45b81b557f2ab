package dev.sideduck.proxy.sql.query;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.replicator.DuckSql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of JSON_TABLE, or with {@code nested} a level of its rows, in a form that is handed to Java as JSON.
 *
 * @param type what the value must fit
 */
record JsonTableRows(
        String role, String path, JsonCell type, String onEmpty, String onError, List<JsonTableRows> nested) {
    private static final int MOST_CHARACTERS = 16 << 20;
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** Gives a document's rows as a JSON array of arrays of texts. */
    static final JavaFunction ROWS = JavaFunction.of(
            "json_table",
            JavaFunction.Type.VARCHAR,
            List.of(JavaFunction.Type.VARCHAR, JavaFunction.Type.VARCHAR),
            in -> {
                JsonTableRows table = in.parsed(1, JsonTableRows.class, JsonTableRows::parse);
                StringJoiner rows = new StringJoiner(",", "[", "]");
                String[] row = new String[table.width()];
                table.fill(JsonText.read(in.text(0)), row, 0, () -> {
                    in.checkInterrupt();
                    if (rows.length() > MOST_CHARACTERS) {
                        throw QueryException.notSupported("JSON_TABLE that makes more than 16 MiB of one document");
                    }
                    rows.add(Arrays.toString(row));
                });
                return rows.toString();
            });

    static QueryBlock read(From.JsonTable table, Expr document, Function<String, ColumnType> types, String alias) {
        List<Field> columns = new ArrayList<>();
        String plan = MAPPER.valueToTree(of(table.rows(), types, columns)).toString();
        return VirtualTables.ofCells(ROWS.call(Sql.cast(document, "VARCHAR"), DuckSql.string(plan)), columns, alias);
    }

    private static JsonTableRows of(From.JsonColumn column, Function<String, ColumnType> types, List<Field> columns) {
        JsonPath.of(column.path());
        ColumnType type = column.role().equals("NESTED") ? Types.JSON : types.apply(column.type());
        if (!column.role().equals("NESTED")) {
            columns.add(new Field(column.name(), Expr.of("", type, true), null));
        }
        JsonTableRows own = new JsonTableRows(
                column.role(),
                column.path(),
                JsonCell.of(type),
                column.onEmpty(),
                column.onError(),
                column.nested().stream().map(inner -> of(inner, types, columns)).toList());
        Stream.of(column.onEmpty(), column.onError())
                .filter(response -> !response.isEmpty())
                .forEach(own::fallback);
        return own;
    }

    private static JsonTableRows parse(String plan) {
        try {
            return MAPPER.readValue(plan, JsonTableRows.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private int width() {
        return nested.isEmpty()
                ? 1
                : nested.stream().mapToInt(JsonTableRows::width).sum();
    }

    /** Sibling levels take turns, and a row that has no nested rows comes once. Tells whether there was a row. */
    private boolean fill(Json parent, @Nullable String[] row, int first, Runnable emit) {
        List<Json> items = JsonPath.of(path).find(parent);
        for (int number = 1; number <= items.size(); number++) {
            Json item = items.get(number - 1);
            int at = first;
            for (JsonTableRows column : nested) {
                String cell = column.nested.isEmpty() ? column.cell(item, number) : null;
                row[at] = cell == null ? null : JsonText.quoted(cell);
                at += column.width();
            }
            boolean emitted = false;
            at = first;
            for (JsonTableRows column : nested) {
                emitted |= !column.nested.isEmpty() && column.fill(item, row, at, emit);
                at += column.width();
            }
            if (!emitted) {
                emit.run();
            }
        }
        Arrays.fill(row, first, first + width(), null);
        return !items.isEmpty();
    }

    private @Nullable String cell(Json item, int number) {
        if (role.equals("ORDINALITY")) {
            return Integer.toString(number);
        }
        List<Json> found = JsonPath.of(path).find(item);
        if (role.equals("EXISTS")) {
            return type.text(new Json.Literal(found.isEmpty() ? "0" : "1"));
        } else if (found.isEmpty()) {
            return fallback(onEmpty);
        }
        Json value = found.size() == 1 ? found.get(0) : new Json.Array(found);
        String text = value.equals(Json.Literal.NULL) ? null : type.text(value);
        return text != null || value.equals(Json.Literal.NULL) ? text : fallback(onError);
    }

    private @Nullable String fallback(String response) {
        Json value = response.isEmpty() ? null : JsonText.parse(response);
        String text = value == null || value.equals(Json.Literal.NULL) ? null : type.text(value);
        if (text == null && !Json.Literal.NULL.equals(value)) {
            throw QueryException.notSupported("JSON_TABLE that ends in an error, or whose default does not fit");
        }
        return text;
    }
}
