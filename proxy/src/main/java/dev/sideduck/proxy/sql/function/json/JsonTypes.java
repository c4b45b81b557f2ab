package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * JSON_TYPE. The copy holds a document's text, which does not tell whether MySQL holds 1 as signed, 1.5 as a double, or
 * a date as a string. The call is refused where that matters, which it seldom does in a test for certain types.
 */
public final class JsonTypes {
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIME = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d )?-?\\d++:\\d\\d:\\d\\d\\.\\d{6}");
    private static final Set<String> TESTS = Set.of("=", "<>", "<=>", "IN", "CASE");

    /** Stands for a test that tells all types apart, and for a document that was read from text and so is as it looks. */
    private static final String EXACT = "exact";

    private static final String PARSED = "parsed";

    static final JavaFunction TYPE =
            JavaFunction.of("json_type", VARCHAR, List.of(VARCHAR, VARCHAR), in -> type(in.bytes(0), in.text(1)));

    private JsonTypes() {}

    static Expr type(Call call) {
        boolean parsed = !call.argument(0)
                .contains(part -> !part.kind().isString() && !part.calls(Set.of("JSON_EXTRACT", "CAST")));
        return typeOf(call, parsed ? PARSED : EXACT);
    }

    private static Expr typeOf(Call call, String test) {
        return JsonArguments.textResult(TYPE.call(JsonArguments.document(call, 0), DuckSql.string(test)), 17);
    }

    /** A test of JSON_TYPE against constants, changed so that it need not tell apart the types that the test does not. */
    public static Call relaxed(Call test) {
        boolean choice = test.name().equals("CASE");
        if (!TESTS.contains(test.name())
                || !test.argument(0).calls(Set.of("JSON_TYPE"))
                || !test.argument(0).isScalar()
                || (choice && test.size() % 2 == 1)) {
            return test;
        }
        StringBuilder sought = new StringBuilder(",");
        for (int i = 1; i < test.size() - (choice ? 1 : 0); i += choice ? 2 : 1) {
            if (!(test.argument(i).constant() instanceof Value.Text name)
                    || !name.value().matches("[A-Z ]*[A-Z]")) {
                return test;
            }
            sought.append(name.value()).append(',');
        }
        Call type = test.withArguments(test.argument(0).term().arguments());
        if (!type.argument(0).contains(part -> part.isColumn() && part.kind() == Kind.JSON)) {
            return test;
        }
        List<Expr> arguments = new ArrayList<>(test.arguments());
        arguments.set(0, typeOf(type, (choice ? "each" : "any") + sought));
        return test.withArguments(arguments);
    }

    private static String type(byte[] json, String test) {
        List<String> types = json[0] == '{'
                ? List.of("OBJECT")
                : json[0] == '[' ? List.of("ARRAY") : candidates(JsonText.read(json));
        if (types.size() == 1) {
            return types.get(0);
        }
        long sought =
                types.stream().filter(type -> test.contains("," + type + ",")).count();
        if (!test.equals(PARSED)
                && (test.equals(EXACT) || (sought > 0 && (sought < types.size() || test.startsWith("each"))))) {
            throw QueryException.notSupported(
                    "JSON_TYPE of a value that MySQL may hold as " + String.join(" or ", types));
        }
        return types.get(0);
    }

    /** The type that a scalar has when it is read from text, and then the others that are written alike. */
    private static List<String> candidates(Json value) {
        if (value instanceof Json.Text string) {
            Matcher time = TIME.matcher(string.value());
            return DATE.matcher(string.value()).matches()
                    ? List.of("STRING", "DATE")
                    : time.matches()
                            ? List.of("STRING", time.group(1) == null ? "TIME" : "DATETIME")
                            : string.value().startsWith("base64:type")
                                    ? List.of("STRING", "BLOB", "BIT", "OPAQUE")
                                    : List.of("STRING");
        }
        Json.Literal literal = (Json.Literal) value;
        String text = literal.text();
        if (!literal.isNumber()) {
            return List.of(literal.equals(Json.Literal.NULL) ? "NULL" : "BOOLEAN");
        } else if (text.contains("e")) {
            return List.of("DOUBLE");
        } else if (text.contains(".")) {
            return JsonText.mayBeDouble(text) ? List.of("DOUBLE", "DECIMAL") : List.of("DECIMAL");
        }
        return text.startsWith("-")
                ? List.of("INTEGER", "DECIMAL")
                : new BigInteger(text).bitLength() > Integer.SIZE
                        ? List.of("UNSIGNED INTEGER", "INTEGER", "DECIMAL")
                        : List.of("INTEGER", "UNSIGNED INTEGER", "DECIMAL");
    }
}
