package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonScan;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a function's arguments into JSON text.  */
final class JsonArguments {
    static final JavaFunction PARSE =
            JavaFunction.of("json_parse", VARCHAR, List.of(VARCHAR), in -> normalized(in.text(0)));
    static final JavaFunction QUOTE =
            JavaFunction.of("json_quote", VARCHAR, List.of(VARCHAR), in -> JsonText.quoted(in.bytes(0)));
    static final JavaFunction OF_DOUBLE =
            JavaFunction.of("json_of_double", VARCHAR, List.of(DOUBLE), in -> JsonText.ofDouble(in.real(0)));

    private static final Set<String> PICKING =
            Set.of("CASE", "IF", "COALESCE", "IFNULL", "NULLIF", "GREATEST", "LEAST", "ANY_VALUE");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "MOD");

    private JsonArguments() {}

    /** A Java function of documents, paths and values as text, whose result is JSON. */
    static JavaFunction function(String name, Function<Arguments, @Nullable Json> body) {
        return JavaFunction.ofTexts(name, VARCHAR, in -> {
            Json result = body.apply(in);
            return result == null ? null : JsonText.write(result);
        });
    }

    static Json json(Arguments in, int index) {
        return JsonText.read(in.bytes(index));
    }

    /** The first argument, taken apart only as far as the paths reach that every {@code step}th argument after it is. */
    static Json editable(Arguments in, int step) {
        int depth = 0;
        for (int i = 1; i < in.size(); i += step) {
            depth = Math.max(depth, path(in, i).steps().size());
        }
        byte[] json = in.bytes(0);
        return JsonScan.read(json, 0, json.length, depth + 1);
    }

    static JsonPath path(Arguments in, int index) {
        return in.parsed(index, JsonPath.class, JsonPath::of);
    }

    /** MySQL 5.7 writes doubles otherwise, and keeps the first of two equal keys. */
    static void requireModern(Call call) {
        if (call.settings().isOlderOrMariaDb()) {
            throw call.refusal("of these values as MySQL 5.7 or MariaDB has it");
        }
    }

    /** JSON as it is, or text read as JSON. */
    static String document(Call call, int index) {
        call.onMySqlOnly();
        Expr value = call.argument(index);
        if (value.kind() == Kind.JSON || value.kind() == Kind.NULL) {
            return Sql.cast(value, "VARCHAR");
        } else if (value.kind() != Kind.TEXT) {
            throw call.refusal("of a " + value.kind() + " value as a JSON document");
        }
        String constant = value.constant() instanceof Value.Text text ? text.value() : null;
        if (constant == null || constant.matches("(?s).*(\\d[.eE]|:.*:).*")) {
            requireModern(call);
        }
        return constant != null ? DuckSql.string(normalized(constant)) : PARSE.call(value);
    }

    private static String normalized(String text) {
        return JsonText.write(JsonText.required(JsonText.parse(text)));
    }

    /** A path, a key or other text. */
    static Expr text(Call call, int index) {
        Expr text = call.string(index);
        if (text.kind() == Kind.BYTES) {
            throw call.refusal("of a binary string");
        }
        return text;
    }

    private static String quoted(Expr text) {
        return text.constant() instanceof Value.Text constant
                ? DuckSql.string(JsonText.quoted(constant.value()))
                : QUOTE.call(text);
    }

    /** The JSON that stands for a SQL value, with null for NULL. */
    static String value(Call call, int index) {
        return Sql.call("coalesce", scalar(call, index), "'null'");
    }

    static String scalar(Call call, int index) {
        call.onMySqlOnly();
        Expr value = call.argument(index);
        Quirk.TRUTH_TO_JSON.refuseIn(value, "STRCMP as a JSON value");
        boolean mayBeNumber = value.kind() == Kind.BOOL
                && value.constant() == null
                && (!(value.term() instanceof Term.Application) || value.calls(PICKING));
        if (mayBeNumber || value.type() instanceof ColumnType.Bit) {
            throw call.refusal("of a BIT, or of a truth value that may have become a number");
        }
        return switch (value.kind()) {
            case NULL, BOOL, INT, JSON -> Sql.cast(value, "VARCHAR");
            case DECIMAL -> value.isWideDecimal() ? call.string(index).sql() : decimal(value);
            case DOUBLE -> {
                requireModern(call);
                yield OF_DOUBLE.call(value);
            }
            case TEXT -> quoted(text(call, index));
            case DATE, DATETIME, TIME -> {
                int digits = value.scale();
                String end = value.kind() == Kind.DATE ? "" : (digits == 0 ? "." : "") + "0".repeat(6 - digits);
                yield "('\"' || " + call.string(index).sql() + " || '" + end + "\"')";
            }
            default -> throw call.refusal("of a " + value.kind() + " value");
        };
    }

    /** JSON shows the scale that a value happens to have: a branch keeps its own, and a computed zero may have none. */
    private static String decimal(Expr argument) {
        Expr value = argument.precise().withTerm(argument.term());
        String text = Sql.cast(Sql.cast(value, Decimals.widest(value.scale())), "VARCHAR");
        boolean picked = value.contains(part -> part.calls(PICKING) || part.term() instanceof Term.Subselect);
        if (value.scale() == 0 || !(picked || value.contains(part -> part.calls(ARITHMETIC)))) {
            return text;
        }
        return Sql.let(
                text,
                digits -> Sql.unless(
                        Sql.call("regexp_full_match", digits, picked ? "'.*0'" : "'[0.]*'"),
                        "this computed decimal in JSON",
                        digits));
    }

    /** What {@code argument} makes of each of the call's arguments. */
    static Object[] each(Call call, IntFunction<Object> argument) {
        return IntStream.range(0, call.size()).mapToObj(argument).toArray();
    }

    /** So many documents, and then texts. */
    static Object[] documentsAndTexts(Call call, int documents) {
        return each(call, i -> i < documents ? document(call, i) : text(call, i));
    }

    static String joined(String open, List<?> parts, String close) {
        List<Object> pieces = new ArrayList<>();
        for (Object part : parts) {
            pieces.add(pieces.isEmpty() ? "'" + open + "'" : "', '");
            pieces.add(part);
        }
        pieces.add("'" + (parts.isEmpty() ? open : "") + close + "'");
        return Sql.concatenate(pieces);
    }

    static Expr result(String sql) {
        return Expr.of(sql, Types.JSON, true);
    }

    static Expr textResult(String sql, long length) {
        return Expr.of(sql, Types.string(length, Types.JSON_COLLATION), true).withText(Coercibility.LITERAL, false);
    }
}
