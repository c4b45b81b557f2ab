package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Functions that make a JSON document, or a changed copy of one. */
public final class JsonWriting {
    private static final JavaFunction OBJECT = JsonArguments.function("json_object", JsonWriting::object);
    private static final JavaFunction REWRITE =
            JavaFunction.of("json_rewrite", VARCHAR, List.of(VARCHAR), in -> JsonText.write(JsonText.read(in.text(0))));
    private static final JavaFunction REMOVE = JsonArguments.function("json_remove", JsonWriting::remove);
    private static final JavaFunction MERGE = JsonArguments.function(
            "json_merge", in -> in.stream().reduce(JsonWriting::merge).orElseThrow());
    private static final JavaFunction PATCH = JsonArguments.function(
            "json_patch", in -> in.stream().reduce(JsonWriting::patch).orElseThrow());
    private static final JavaFunction SET = edit("json_set", JsonWriting::put);
    private static final JavaFunction INSERT = edit(
            "json_insert",
            (document, path, value) -> path.first(document) == null ? put(document, path, value) : document);
    private static final JavaFunction REPLACE = edit(
            "json_replace",
            (document, path, value) -> path.first(document) == null ? document : put(document, path, value));
    private static final JavaFunction APPEND = edit("json_append", JsonWriting::append);

    public static final Family FAMILY = new Family(
            "Making JSON",
            List.of(
                    SqlFunction.of("JSON_ARRAY", 0, MANY, JsonWriting::array).limitedBy("Not of binary strings."),
                    SqlFunction.of("JSON_OBJECT", 0, MANY, JsonWriting::object).limitedBy("Not of binary strings."),
                    SqlFunction.of("JSON_QUOTE", 1, 1, JsonWriting::quote),
                    SqlFunction.of("JSON_SET", 3, MANY, call -> edited(call, SET)),
                    SqlFunction.of("JSON_INSERT", 3, MANY, call -> edited(call, INSERT)),
                    SqlFunction.of("JSON_REPLACE", 3, MANY, call -> edited(call, REPLACE)),
                    SqlFunction.of("JSON_ARRAY_APPEND", 3, MANY, call -> edited(call, APPEND)),
                    SqlFunction.of(
                            "JSON_REMOVE",
                            2,
                            MANY,
                            call -> JsonArguments.json(REMOVE.call(JsonArguments.packed(
                                    call,
                                    i -> i == 0 ? JsonArguments.document(call, 0) : JsonArguments.text(call, i))))),
                    SqlFunction.of(
                            "JSON_MERGE_PRESERVE, JSON_MERGE",
                            2,
                            MANY,
                            call -> JsonArguments.json(
                                    MERGE.call(JsonArguments.packed(call, i -> JsonArguments.document(call, i))))),
                    SqlFunction.of("JSON_MERGE_PATCH", 2, MANY, JsonWriting::patch)),
            List.of(OBJECT, REWRITE, REMOVE, MERGE, PATCH, SET, INSERT, REPLACE, APPEND));

    private JsonWriting() {}

    /** Changes a document at one path, and gives its root. */
    private interface Edit {
        Json apply(Json document, JsonPath path, Json value);
    }

    public static Expr cast(Call call) {
        return JsonArguments.json(
                call.argument(0).kind() == Kind.TEXT ? JsonArguments.document(call, 0) : JsonArguments.scalar(call, 0));
    }

    /** Puts the members of an object in order, keeping the last of equal keys. */
    public static Expr ordered(Expr object) {
        return JsonArguments.json(REWRITE.call(object));
    }

    private static Expr array(Call call) {
        JsonArguments.requireMySql(call);
        return JsonArguments.json(JsonArguments.packed(call, i -> JsonArguments.value(call, i)));
    }

    private static Expr quote(Call call) {
        if (call.argument(0).kind() != Kind.TEXT && call.argument(0).kind() != Kind.NULL) {
            throw call.refusal("of what is no text");
        }
        return JsonArguments.textResult(
                JsonArguments.scalar(call, 0), 6 * call.argument(0).length() + 2);
    }

    private static Expr object(Call call) {
        JsonArguments.requireMySql(call);
        requirePairs(call, 0);
        Map<String, String> members = new TreeMap<>(Json.KEY_ORDER);
        for (int i = 0; i < call.size(); i += 2) {
            if (call.argument(i).constant() instanceof Value.Text key) {
                members.put(
                        key.value(),
                        Sql.infix(
                                DuckSql.string(JsonText.quoted(key.value()) + ": "),
                                "||",
                                JsonArguments.value(call, i + 1)));
            }
        }
        if (2 * members.size() == call.size()) {
            return JsonArguments.json(JsonArguments.joined("{", List.copyOf(members.values()), "}"));
        }
        JsonArguments.requireModern(call);
        return JsonArguments.json(OBJECT.call(JsonArguments.packed(
                call,
                i -> i % 2 == 1
                        ? JsonArguments.value(call, i)
                        : Sql.call("coalesce", JsonArguments.text(call, i), "'null'"))));
    }

    private static void requirePairs(Call call, int before) {
        if ((call.size() - before) % 2 != 0) {
            throw new QueryException(
                    ErrorCode.ARGUMENT_COUNT,
                    "Incorrect parameter count in the call to native function '" + call.name() + "'");
        }
    }

    private static Json object(List<Json> arguments) {
        Json.Members object = new Json.Members();
        for (int i = 0; i < arguments.size(); i += 2) {
            if (!(arguments.get(i) instanceof Json.Text key)) {
                throw QueryException.notSupported("NULL as the key of a JSON object");
            }
            object.members().put(key.value(), arguments.get(i + 1));
        }
        return object;
    }

    private static Expr edited(Call call, JavaFunction edit) {
        requirePairs(call, 1);
        return JsonArguments.json(edit.call(JsonArguments.packed(
                call,
                i -> i == 0
                        ? JsonArguments.document(call, 0)
                        : i % 2 == 1 ? JsonArguments.text(call, i) : JsonArguments.value(call, i))));
    }

    private static JavaFunction edit(String name, Edit edit) {
        return JsonArguments.function(name, in -> {
            Json document = in.get(0);
            for (int i = 1; i < in.size(); i += 2) {
                document = edit.apply(document, JsonArguments.path(in.get(i)).single(), in.get(i + 1));
            }
            return document;
        });
    }

    /** Replaces the value at the path, or adds it if only the last step is missing. */
    private static Json put(Json document, JsonPath path, Json value) {
        if (path.steps().isEmpty()) {
            return value;
        }
        Json parent = path.parent().first(document);
        JsonPath.Step last = path.steps().get(path.steps().size() - 1);
        if (parent instanceof Json.Members object && last instanceof JsonPath.Member member) {
            object.members().put(Objects.requireNonNull(member.key()), value);
        } else if (parent != null && last instanceof JsonPath.Cell cell) {
            List<Json> elements = parent.asArray().elements();
            int index = cell.in(elements);
            boolean exists = index >= 0 && index < elements.size();
            if (exists) {
                elements.set(index, value);
            } else {
                elements.add(index < 0 ? 0 : elements.size(), value);
            }
            return parent instanceof Json.Array
                    ? document
                    : put(document, path.parent(), exists ? value : new Json.Array(elements));
        }
        return document;
    }

    private static Json append(Json document, JsonPath path, Json value) {
        Json found = path.first(document);
        if (found == null) {
            return document;
        }
        Json.Array array = found.asArray();
        array.elements().add(value);
        return put(document, path, array);
    }

    private static Json remove(List<Json> arguments) {
        for (Json argument : arguments.subList(1, arguments.size())) {
            JsonPath path = JsonArguments.path(argument).single();
            if (path.steps().isEmpty()) {
                throw QueryException.notSupported("JSON_REMOVE of the whole document");
            }
            Json parent = path.parent().first(arguments.get(0));
            JsonPath.Step last = path.steps().get(path.steps().size() - 1);
            if (parent instanceof Json.Members object && last instanceof JsonPath.Member member) {
                object.members().remove(member.key());
            } else if (last instanceof JsonPath.Cell cell && path.first(arguments.get(0)) != null) {
                if (!(parent instanceof Json.Array array)) {
                    throw QueryException.notSupported("JSON_REMOVE of an element of what is no array");
                }
                array.elements().remove(cell.in(array.elements()));
            }
        }
        return arguments.get(0);
    }

    private static Json merge(Json first, Json second) {
        if (first instanceof Json.Members object && second instanceof Json.Members other) {
            other.members().forEach((key, value) -> object.members().merge(key, value, JsonWriting::merge));
            return object;
        }
        Json.Array array = first.asArray();
        array.elements().addAll(second.asArray().elements());
        return array;
    }

    /** NULL is an unknown document, which a later patch may or may not replace. */
    private static Expr patch(Call call) {
        String unknown = RuntimeErrors.refuse("JSON_MERGE_PATCH of NULL");
        return JsonArguments.json(PATCH.call(JsonArguments.packed(
                call,
                i -> i == call.size() - 1
                        ? JsonArguments.document(call, i)
                        : Sql.call("coalesce", JsonArguments.document(call, i), unknown))));
    }

    private static Json patch(Json target, Json patch) {
        if (!(patch instanceof Json.Members changes)) {
            return patch;
        }
        Json.Members result = target instanceof Json.Members object ? object : new Json.Members();
        changes.members()
                .forEach((key, value) -> result.members()
                        .compute(
                                key,
                                (same, old) -> value.equals(Json.Literal.NULL)
                                        ? null
                                        : patch(old == null ? Json.Literal.NULL : old, value)));
        return result;
    }
}
