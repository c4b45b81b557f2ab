package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that look into a JSON document. */
public final class JsonReading {
    private static final Pattern MEMBERS = Pattern.compile("\\$(?:\\.[A-Za-z_]\\w*+|\\.\"\\w++\")++");

    /** What DuckDB writes as MySQL does. */
    private static final String PLAIN_SCALAR = "'\"[^\\\\]*\"|-?[0-9]{1,18}|true|false|null'";

    /** MySQL keeps dates, times and bytes as types of their own, though it shows them as strings. */
    private static final Pattern MAYBE_NO_STRING =
            Pattern.compile("(?s)(?:\\d{4}-\\d\\d-\\d\\d ?)?(?:-?\\d++:\\d\\d:\\d\\d\\.\\d{6})?(?<=.)|base64:type.*");

    private static final int VALUE_LENGTH = 512;

    private static final JavaFunction EXTRACT = JsonArguments.function("json_extract", JsonReading::extract);
    private static final JavaFunction KEYS = JsonArguments.function(
            "json_keys",
            in -> at(in, 1) instanceof Json.Members object
                    ? new Json.Array(object.members().keySet().stream()
                            .<Json>map(Json.Text::new)
                            .toList())
                    : null);
    private static final JavaFunction LENGTH = JsonArguments.function("json_length", in -> {
        Json value = at(in, 1);
        return value == null
                ? null
                : literal(value.isScalar() ? 1 : value.children().size());
    });
    private static final JavaFunction DEPTH = JsonArguments.function("json_depth", in -> literal(depth(in.get(0))));
    private static final JavaFunction CONTAINS = JsonArguments.function("json_contains", in -> {
        Json value = at(in, 2);
        return value == null ? null : literal(contains(value, in.get(1)));
    });
    private static final JavaFunction CONTAINS_PATH =
            JsonArguments.function("json_contains_path", JsonReading::containsPath);
    private static final JavaFunction OVERLAPS =
            JsonArguments.function("json_overlaps", in -> literal(overlaps(in.get(0), in.get(1))));
    private static final JavaFunction MEMBER = JsonArguments.function(
            "json_member", in -> literal(in.get(1).asArray().elements().stream().anyMatch(in.get(0)::same)));
    private static final JavaFunction UNQUOTE = JavaFunction.of(
            "json_unquote",
            VARCHAR,
            List.of(VARCHAR),
            in -> JsonArguments.string(JsonText.required(JsonText.parse(in.text(0), true))));
    private static final JavaFunction TYPE =
            JavaFunction.of("json_type", VARCHAR, List.of(VARCHAR), in -> type(JsonText.read(in.text(0))));
    private static final JavaFunction VALID =
            JavaFunction.of("json_valid", BOOLEAN, List.of(VARCHAR), in -> JsonText.parse(in.text(0), true) != null);
    private static final JavaFunction PRETTY =
            JavaFunction.of("json_pretty", VARCHAR, List.of(VARCHAR), in -> JsonText.pretty(JsonText.read(in.text(0))));

    public static final Family FAMILY = new Family(
            "Reading JSON",
            List.of(
                    SqlFunction.of("JSON_EXTRACT", 2, MANY, JsonReading::extract)
                            .limitedBy(
                                    "Also written `->` and, unquoted, `->>`. With MariaDB, no JSON function is translated."),
                    SqlFunction.of("JSON_UNQUOTE", 1, 1, JsonReading::unquote),
                    SqlFunction.of("JSON_VALUE", 2, 2, JsonReading::value)
                            .limitedBy("Without RETURNING, ON EMPTY or ON ERROR."),
                    SqlFunction.of("JSON_KEYS", 1, 2, call -> JsonArguments.json(KEYS.call(packed(call, 1)))),
                    SqlFunction.of("JSON_LENGTH", 1, 2, call -> integer(LENGTH.call(packed(call, 1))))
                            .limitedBy("The path has no wildcard."),
                    SqlFunction.of("JSON_DEPTH", 1, 1, call -> integer(DEPTH.call(packed(call, 1)))),
                    SqlFunction.of("JSON_CONTAINS", 2, 3, call -> truth(CONTAINS.call(packed(call, 2)))),
                    SqlFunction.of("JSON_CONTAINS_PATH", 3, MANY, call -> truth(CONTAINS_PATH.call(packed(call, 1)))),
                    SqlFunction.of("JSON_OVERLAPS", 2, 2, call -> truth(OVERLAPS.call(packed(call, 2)))),
                    SqlFunction.of("MEMBER OF", 2, 2, JsonReading::member),
                    SqlFunction.of(
                                    "JSON_TYPE",
                                    1,
                                    1,
                                    call -> JsonArguments.textResult(TYPE.call(JsonArguments.document(call, 0)), 17))
                            .limitedBy(
                                    "Not of numbers, nor of strings that look like dates: their text does not tell which type MySQL holds."),
                    SqlFunction.of("JSON_VALID", 1, 1, JsonReading::valid),
                    SqlFunction.of(
                            "JSON_PRETTY",
                            1,
                            1,
                            call -> JsonArguments.textResult(
                                    PRETTY.call(JsonArguments.document(call, 0)), Integer.MAX_VALUE))),
            List.of(
                    JsonArguments.PARSE,
                    JsonArguments.QUOTE,
                    JsonArguments.OF_DOUBLE,
                    EXTRACT,
                    KEYS,
                    LENGTH,
                    DEPTH,
                    CONTAINS,
                    CONTAINS_PATH,
                    OVERLAPS,
                    MEMBER,
                    UNQUOTE,
                    TYPE,
                    VALID,
                    PRETTY));

    private JsonReading() {}

    /** So many documents, and then texts. */
    private static String packed(Call call, int documents) {
        return JsonArguments.packed(
                call, i -> i < documents ? JsonArguments.document(call, i) : JsonArguments.text(call, i));
    }

    private static Expr integer(String sql) {
        return Expr.of(Sql.cast(sql, "BIGINT"), Types.bigint(21), true);
    }

    private static Expr truth(String sql) {
        return Expr.bool(Sql.infix(sql, "=", "'true'"), true);
    }

    private static Json literal(Object value) {
        return new Json.Literal(value.toString());
    }

    /** The first argument, or the part of it that an optional path names. */
    private static @Nullable Json at(List<Json> arguments, int pathIndex) {
        return arguments.size() > pathIndex
                ? JsonArguments.path(arguments.get(pathIndex)).single().first(arguments.get(0))
                : arguments.get(0);
    }

    private static Expr extract(Call call) {
        if (call.size() > 2
                || !(call.argument(1).constant() instanceof Value.Text path)
                || !MEMBERS.matcher(path.value()).matches()) {
            return JsonArguments.json(EXTRACT.call(packed(call, 1)));
        }
        return JsonArguments.json(Sql.let(
                JsonArguments.document(call, 0),
                document -> Sql.let(
                        Sql.cast(Sql.call("json_extract", document, DuckSql.string(path.value())), "VARCHAR"),
                        found -> Sql.when(
                                "NOT " + Sql.call("regexp_full_match", found, PLAIN_SCALAR),
                                EXTRACT.call(
                                        JsonArguments.joined("[", List.of(document, JsonArguments.text(call, 1)), "]")),
                                found))));
    }

    private static @Nullable Json extract(List<Json> arguments) {
        List<JsonPath> paths =
                arguments.stream().skip(1).map(JsonArguments::path).toList();
        List<Json> found = paths.stream()
                .flatMap(path -> path.find(arguments.get(0)).stream())
                .toList();
        return found.isEmpty()
                ? null
                : paths.size() == 1 && paths.get(0).isSingle() ? found.get(0) : new Json.Array(found);
    }

    private static Expr unquote(Call call) {
        JsonArguments.requireMySql(call);
        Expr value = call.argument(0);
        if (value.kind() != Kind.JSON && value.kind() != Kind.TEXT && value.kind() != Kind.NULL) {
            throw call.refusal("of a " + value.kind() + " value");
        }
        return JsonArguments.textResult(
                Sql.let(
                        call.string(0),
                        text -> Sql.when(
                                Sql.call("regexp_full_match", text, "'\"[^\\\\\"\\x00-\\x1f]*\"'"),
                                Sql.call("trim", text, "'\"'"),
                                Sql.call("regexp_full_match", text, "'(?s)\".*\"'"),
                                UNQUOTE.call(text),
                                text)),
                value.length());
    }

    private static Expr value(Call call) {
        if (!call.words().isEmpty() || !(call.argument(1).constant() instanceof Value.Text path)) {
            throw call.refusal("with RETURNING or a path that is not a constant");
        }
        JsonPath.of(path.value()).single();
        Expr found = JsonArguments.json(Sql.call("nullif", extract(call), "'null'"));
        return JsonArguments.textResult(
                        Sql.let(
                                call.apply("JSON_UNQUOTE", found),
                                text -> Sql.when("length(" + text + ") <= " + VALUE_LENGTH, text)),
                        VALUE_LENGTH)
                .withType(Types.string(VALUE_LENGTH, new Collation("utf8mb4_0900_bin")))
                .withText(Coercibility.IMPLICIT, false);
    }

    private static Expr member(Call call) {
        if (call.argument(0).kind().isTemporal()) {
            throw call.refusal("for a date or a time");
        }
        return truth(MEMBER.call(JsonArguments.packed(
                call, i -> i == 0 ? JsonArguments.scalar(call, 0) : JsonArguments.document(call, 1))));
    }

    private static Expr valid(Call call) {
        JsonArguments.requireMySql(call);
        Expr value = call.argument(0);
        if (value.kind() == Kind.BYTES) {
            throw call.refusal("of a binary string");
        }
        return Expr.bool(
                value.kind() == Kind.TEXT
                        ? VALID.call(value)
                        : Sql.when(value.carrier() + " IS NOT NULL", value.kind() == Kind.JSON),
                true);
    }

    private static int depth(Json value) {
        return 1 + value.children().stream().mapToInt(JsonReading::depth).max().orElse(0);
    }

    private static boolean contains(Json target, Json candidate) {
        if (target instanceof Json.Members object) {
            return candidate instanceof Json.Members sought
                    && sought.members().entrySet().stream().allMatch(member -> {
                        Json own = object.members().get(member.getKey());
                        return own != null && contains(own, member.getValue());
                    });
        } else if (target instanceof Json.Array array) {
            return candidate.asArray().elements().stream()
                    .allMatch(sought -> array.elements().stream()
                            .anyMatch(element -> (element instanceof Json.Array || !(sought instanceof Json.Array))
                                    && contains(element, sought)));
        }
        return target.same(candidate);
    }

    private static Json containsPath(List<Json> arguments) {
        String mode = JsonArguments.string(arguments.get(1)).toLowerCase(Locale.ROOT);
        if (!mode.equals("one") && !mode.equals("all")) {
            throw QueryException.notSupported("JSON_CONTAINS_PATH with neither 'one' nor 'all'");
        }
        long found = arguments.stream()
                .skip(2)
                .filter(path -> JsonArguments.path(path).first(arguments.get(0)) != null)
                .count();
        return literal(mode.equals("one") ? found > 0 : found == arguments.size() - 2);
    }

    private static boolean overlaps(Json one, Json other) {
        if (one instanceof Json.Members first && other instanceof Json.Members second) {
            return first.members().entrySet().stream()
                    .anyMatch(member -> Stream.ofNullable(second.members().get(member.getKey()))
                            .anyMatch(member.getValue()::same));
        }
        return one.asArray().elements().stream()
                .anyMatch(element -> other.asArray().elements().stream().anyMatch(element::same));
    }

    private static String type(Json value) {
        if (value instanceof Json.Literal literal
                ? literal.isNumber()
                : value instanceof Json.Text text
                        && MAYBE_NO_STRING.matcher(text.value()).matches()) {
            throw QueryException.notSupported("JSON_TYPE of a number or of what may be a date");
        } else if (value instanceof Json.Literal) {
            return value.equals(Json.Literal.NULL) ? "NULL" : "BOOLEAN";
        }
        return value instanceof Json.Text ? "STRING" : value instanceof Json.Array ? "ARRAY" : "OBJECT";
    }
}
