package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonEdits;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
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
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that make a JSON document, or a changed copy of one. */
public final class JsonWriting {
    private static final JavaFunction OBJECT = JsonArguments.function("json_object", JsonWriting::object);
    private static final JavaFunction REWRITE =
            JavaFunction.of("json_rewrite", VARCHAR, List.of(VARCHAR), in -> JsonText.write(JsonText.read(in.text(0))));
    private static final JavaFunction REMOVE = JsonArguments.function("json_remove", JsonWriting::remove);
    private static final JavaFunction MERGE = JsonArguments.function("json_merge", in -> reduced(in, JsonEdits::merge));
    private static final JavaFunction PATCH = JsonArguments.function("json_patch", JsonWriting::patch);
    private static final JavaFunction SET = edit("json_set", JsonEdits::put);
    private static final JavaFunction INSERT = edit(
            "json_insert",
            (document, path, value) -> path.first(document) == null ? JsonEdits.put(document, path, value) : document);
    private static final JavaFunction REPLACE = edit(
            "json_replace",
            (document, path, value) -> path.first(document) == null ? document : JsonEdits.put(document, path, value));
    private static final JavaFunction APPEND = edit("json_append", JsonEdits::append);
    private static final JavaFunction ARRAY_INSERT = edit("json_array_insert", (document, path, value) -> {
        if (path.steps().isEmpty() || !(path.last() instanceof JsonPath.Cell)) {
            throw QueryException.notSupported("JSON_ARRAY_INSERT at a path that ends in no index");
        }
        return Objects.requireNonNullElse(JsonEdits.insert(document, path, value), document);
    });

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
                    SqlFunction.of("JSON_ARRAY_INSERT", 3, MANY, call -> edited(call, ARRAY_INSERT)),
                    SqlFunction.of(
                            "JSON_REMOVE",
                            2,
                            MANY,
                            call -> JsonArguments.result(REMOVE.call(JsonArguments.documentsAndTexts(call, 1)))),
                    SqlFunction.of(
                            "JSON_MERGE_PRESERVE, JSON_MERGE",
                            2,
                            MANY,
                            call -> JsonArguments.result(
                                    MERGE.call(JsonArguments.documentsAndTexts(call, call.size())))),
                    SqlFunction.of("JSON_MERGE_PATCH", 2, MANY, JsonWriting::patch)),
            List.of(OBJECT, REWRITE, REMOVE, MERGE, PATCH, SET, INSERT, REPLACE, APPEND, ARRAY_INSERT));

    private JsonWriting() {}

    /** Changes a document at one path, and gives its root. */
    private interface Edit {
        Json apply(Json document, JsonPath path, Json value);
    }

    public static Expr cast(Call call) {
        return JsonArguments.result(
                call.argument(0).kind() == Kind.TEXT ? JsonArguments.document(call, 0) : JsonArguments.scalar(call, 0));
    }

    /** Puts the members of an object in order, keeping the last of equal keys. */
    public static Expr ordered(Expr object) {
        return JsonArguments.result(REWRITE.call(object));
    }

    private static Expr array(Call call) {
        call.onMySqlOnly();
        return JsonArguments.result(JsonArguments.joined(
                "[", List.of(JsonArguments.each(call, i -> JsonArguments.value(call, i))), "]"));
    }

    private static Expr quote(Call call) {
        if (call.argument(0).kind() != Kind.TEXT && call.argument(0).kind() != Kind.NULL) {
            throw call.refusal("of what is no text");
        }
        return JsonArguments.textResult(
                JsonArguments.scalar(call, 0), 6 * call.argument(0).length() + 2);
    }

    private static Expr object(Call call) {
        call.onMySqlOnly();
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
            return JsonArguments.result(JsonArguments.joined("{", List.copyOf(members.values()), "}"));
        }
        JsonArguments.requireModern(call);
        return JsonArguments.result(OBJECT.call(JsonArguments.each(
                call,
                i -> i % 2 == 1
                        ? JsonArguments.value(call, i)
                        : Sql.call(
                                "coalesce",
                                JsonArguments.text(call, i),
                                RuntimeErrors.refuse("NULL as the key of a JSON object")))));
    }

    private static void requirePairs(Call call, int before) {
        if ((call.size() - before) % 2 != 0) {
            throw new QueryException(
                    ErrorCode.ARGUMENT_COUNT,
                    "Incorrect parameter count in the call to native function '" + call.name() + "'");
        }
    }

    private static Json object(Arguments in) {
        Json.Members object = new Json.Members();
        for (int i = 0; i < in.size(); i += 2) {
            object.members().put(in.text(i), new Json.Literal(in.text(i + 1)));
        }
        return object;
    }

    private static Expr edited(Call call, JavaFunction edit) {
        requirePairs(call, 1);
        return JsonArguments.result(edit.call(JsonArguments.each(
                call,
                i -> i == 0
                        ? JsonArguments.document(call, 0)
                        : i % 2 == 1 ? JsonArguments.text(call, i) : JsonArguments.value(call, i))));
    }

    private static JavaFunction edit(String name, Edit edit) {
        return JsonArguments.function(name, in -> {
            Json document = JsonArguments.editable(in, 2);
            for (int i = 1; i < in.size(); i += 2) {
                document = edit.apply(document, JsonArguments.path(in, i).single(), JsonArguments.json(in, i + 1));
            }
            return document;
        });
    }

    private static Json remove(Arguments in) {
        Json document = JsonArguments.editable(in, 1);
        for (int i = 1; i < in.size(); i++) {
            JsonPath path = JsonArguments.path(in, i).single();
            if (path.first(document) != null && JsonEdits.remove(document, path) == null) {
                throw QueryException.notSupported(
                        "JSON_REMOVE of the whole document, or of an element of what is no array");
            }
        }
        return document;
    }

    private static Json reduced(Arguments in, BinaryOperator<Json> merge) {
        return IntStream.range(0, in.size())
                .mapToObj(i -> JsonArguments.json(in, i))
                .reduce(merge)
                .orElseThrow();
    }

    /** NULL crosses over as the empty text. */
    private static Expr patch(Call call) {
        return JsonArguments.result(PATCH.call(
                JsonArguments.each(call, i -> Sql.call("coalesce", JsonArguments.document(call, i), "''"))));
    }

    /** NULL is an unknown document, which stays unknown until a patch that is no object replaces it. */
    private static @Nullable Json patch(Arguments in) {
        Json result = null;
        for (int i = 0; i < in.size(); i++) {
            Json patch = in.text(i).isEmpty() ? null : JsonArguments.json(in, i);
            result = i == 0 || !(patch instanceof Json.Members)
                    ? patch
                    : result == null ? null : JsonEdits.patch(result, patch);
        }
        return result;
    }
}
