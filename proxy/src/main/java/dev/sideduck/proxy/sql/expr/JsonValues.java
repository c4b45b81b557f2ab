package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.Settings;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/** Compares JSON values as MySQL does: first by type, then by value. */
public final class JsonValues {
    static final JavaFunction TO_DOUBLE = JavaFunction.of("json_to_double", DOUBLE, List.of(VARCHAR), in -> {
        Json value = JsonText.read(in.text(0));
        return value instanceof Json.Text text
                ? NumberText.real(text.value())
                : in.text(0).equals("true") ? 1.0 : 0.0;
    });
    static final JavaFunction EQUALITY_KEY =
            JavaFunction.of("json_key", VARCHAR, List.of(VARCHAR), in -> key(JsonText.read(in.text(0))));
    static final JavaFunction ORDER_KEY = JavaFunction.of("json_order_key", VARCHAR, List.of(VARCHAR), in -> {
        Json value = JsonText.read(in.text(0));
        if (!value.isScalar()) {
            throw QueryException.notSupported("ordering JSON arrays and objects");
        }
        return key(value);
    });

    private static final int EXPONENT_BIAS = 5000;

    private JsonValues() {}

    /** For the operators that know no JSON: beside a number it is a double, and else its text. */
    public static List<Expr> asPlain(List<Expr> operands, Settings settings) {
        boolean numbers = operands.stream().anyMatch(value -> value.kind().isNumber());
        return operands.stream()
                .map(value -> value.kind() != Kind.JSON
                        ? value
                        : numbers ? Numbers.toDouble(value) : Strings.toString(value, settings.collation()))
                .toList();
    }

    /** The characters of a JSON string. No other value is a date, bar those that look like strings. */
    static String stringOnly(Expr value) {
        return Sql.let(
                Sql.cast(value, "VARCHAR"),
                text -> Sql.when(Sql.call("starts_with", text, "'\"'"), Sql.call("json_extract_string", text, "'$'")));
    }

    /** DuckDB's cast reads every JSON number, and nothing else of JSON. */
    static String toDouble(Expr value) {
        return Sql.let(
                Sql.cast(value, "VARCHAR"),
                text -> Sql.call("coalesce", "TRY_CAST(" + text + " AS DOUBLE)", TO_DOUBLE.call(text)));
    }

    /** Numbers of up to 15 digits compare as their doubles do, which saves the keys. */
    static String compare(Expr json, String operator, Expr number, Function<Expr, String> key) {
        if (number.kind() == Kind.DOUBLE || number.precision() > 15) {
            return Sql.infix(key.apply(json), operator, key.apply(number));
        }
        return Sql.let(
                Sql.cast(json, "VARCHAR"),
                text -> Sql.call(
                        "coalesce",
                        Sql.infix(
                                Sql.when("strlen(" + text + ") <= 15", "TRY_CAST(" + text + " AS DOUBLE)"),
                                operator,
                                Numbers.toDouble(number)),
                        Sql.infix(key.apply(json.withSql(text)), operator, key.apply(number))));
    }

    /** The key of JSON, or of the JSON scalar that a SQL value stands for in a comparison. */
    static String key(Expr value, boolean ordered) {
        Quirk.TRUTH_TO_JSON.refuseIn(value, "comparing JSON with STRCMP");
        JavaFunction key = ordered ? ORDER_KEY : EQUALITY_KEY;
        return switch (value.kind()) {
            case NULL -> value.sql();
            case JSON, BOOL, DOUBLE, INT -> key.call(Sql.cast(value, "VARCHAR"));
            case DECIMAL -> key.call(Sql.cast(Sql.cast(value, Decimals.widest(value.scale())), "VARCHAR"));
            case TEXT -> Sql.infix("'3'", "||", value);
            default -> throw QueryException.notSupported("comparing JSON with a " + value.kind() + " value");
        };
    }

    private static String key(Json value) {
        if (value instanceof Json.Literal literal) {
            return literal.isNumber()
                    ? "2" + numberKey(new BigDecimal(literal.text()))
                    : literal.equals(Json.Literal.NULL) ? "1" : literal.text().equals("true") ? "61" : "60";
        } else if (value instanceof Json.Text text) {
            return "3" + text.value();
        }
        StringBuilder key = new StringBuilder(value instanceof Json.Members ? "4" : "5");
        if (value instanceof Json.Members object) {
            object.members()
                    .forEach((name, member) -> key.append(delimited(name)).append(delimited(key(member))));
        } else {
            value.children().forEach(element -> key.append(delimited(key(element))));
        }
        return key.toString();
    }

    private static String delimited(String text) {
        return text.length() + ":" + text;
    }

    /** Text that sorts as the numbers do: sign, exponent, digits, the last two complemented below zero. */
    private static String numberKey(BigDecimal number) {
        if (number.signum() == 0) {
            return "1";
        }
        BigDecimal size = number.abs().stripTrailingZeros();
        String digits = Integer.toString(EXPONENT_BIAS + size.precision() - size.scale()) + size.unscaledValue();
        if (number.signum() > 0) {
            return "2" + digits;
        }
        StringBuilder key = new StringBuilder("0");
        digits.chars().forEach(digit -> key.append((char) ('9' - digit + '0')));
        return key.append('~').toString();
    }
}
