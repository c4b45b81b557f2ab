package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * JSON_VALUE. Its arguments are the document, the path and the defaults ON EMPTY and ON ERROR. Its words are those of a
 * CAST, and then NULL, ERROR or DEFAULT for each of those two events.
 */
final class JsonValueFunction {
    private static final Collation COLLATION = new Collation("utf8mb4_0900_bin");
    private static final int USUAL_LENGTH = 512;
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?");
    private static final Pattern CLEAN_TIME = Pattern.compile("\\d\\d:[0-5]\\d:[0-5]\\d");
    private static final Pattern CLEAN_DATE = Pattern.compile(
            "[1-9]\\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])([ T]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");

    static final JavaFunction CONVERTIBLE = JavaFunction.of(
            "json_convertible",
            VARCHAR,
            List.of(VARCHAR, VARCHAR, BIGINT, BIGINT),
            in -> convertible(in.text(0), in.text(1), (int) in.integer(2), (int) in.integer(3)));

    private JsonValueFunction() {}

    static Expr apply(Call call) {
        if (!(call.argument(1).constant() instanceof Value.Text path)) {
            throw call.refusal("with a path that is not a constant");
        }
        List<String> words = call.words().size() < 4 || call.words().get(0).isEmpty()
                ? List.of("CHAR", Integer.toString(USUAL_LENGTH), "", "")
                : call.words().subList(0, 4);
        Call lookup = call.withArguments(call.arguments().subList(0, 2));
        boolean single = JsonPath.of(path.value()).isSingle();
        Expr shape = cast(call, Expr.of("NULL", Types.string(Integer.MAX_VALUE, COLLATION), true), words);
        String onEmpty = fallback(call, 0, words);
        String onError = fallback(call, 1, words);
        return shape.carriedBy(Sql.share(
                        lookup.arguments(),
                        shared -> Sql.let(JsonExtraction.extract(call.withArguments(shared)), found -> {
                            String value = single ? found : Sql.call("array_slice", found, 2, -2);
                            String several = single ? "FALSE" : Sql.call("json_array_length", found) + " > 1";
                            Expr text = Expr.of(
                                    CONVERTIBLE.call(
                                            value,
                                            DuckSql.string(words.get(0)),
                                            number(words.get(1)),
                                            number(words.get(2))),
                                    Types.string(Integer.MAX_VALUE, COLLATION),
                                    true);
                            return Sql.when(
                                    shared.get(0).carrier() + " IS NULL",
                                    "NULL",
                                    found + " IS NULL",
                                    onEmpty,
                                    several,
                                    onError,
                                    value + " = 'null'",
                                    "NULL",
                                    Sql.call("coalesce", cast(call, text, words).carrier(), onError));
                        })))
                .withNullable(true);
    }

    private static int number(String written) {
        return written.isEmpty() ? -1 : Integer.parseInt(written);
    }

    private static Expr cast(Call call, Expr value, List<String> words) {
        if (words.get(0).equals("CHAR") && words.get(3).isEmpty()) {
            Expr text = Strings.toString(value, COLLATION);
            return Expr.of(
                    text.sql(),
                    Types.string(words.get(1).isEmpty() ? Integer.MAX_VALUE : number(words.get(1)), COLLATION),
                    true);
        }
        return call.apply("CAST", List.of(value), words);
    }

    private static String fallback(Call call, int event, List<String> words) {
        String response = call.words().size() > 4 ? call.words().get(4 + event) : "NULL";
        if (response.equals("ERROR")) {
            return RuntimeErrors.refuse("JSON_VALUE that ends in ERROR ON " + (event == 0 ? "EMPTY" : "ERROR"));
        } else if (!response.equals("DEFAULT")) {
            return "NULL";
        }
        Expr given = call.argument(2 + event);
        String text = given.constant() instanceof Value.Decimal decimal
                ? decimal.value().toPlainString()
                : call.string(2 + event).constant() instanceof Value.Text string ? string.value() : null;
        if (text == null
                || convertible(
                                words.get(0).equals("JSON") ? text : JsonText.quoted(text),
                                words.get(0),
                                number(words.get(1)),
                                number(words.get(2)))
                        == null) {
            throw call.refusal("with a default that does not fit its type");
        }
        return cast(call, Literals.text(text, COLLATION), words).carrier();
    }

    /** The text from which CAST makes the value; null where converting it is an error to MySQL. */
    private static @Nullable String convertible(String json, String type, int length, int scale) {
        boolean string = json.startsWith("\"");
        String text = string && !type.equals("JSON") ? ((Json.Text) JsonText.read(json)).value() : json;
        switch (type) {
            case "JSON" -> {
                return json;
            }
            case "CHAR" -> {
                return length >= 0 && text.codePointCount(0, text.length()) > length ? null : text;
            }
            case "SIGNED", "UNSIGNED", "DECIMAL", "DOUBLE", "REAL", "FLOAT" -> {
                String number = string ? text : text.equals("true") ? "1" : text.equals("false") ? "0" : text;
                if (NumberText.isPlain(number, 30) || NUMBER.matcher(number).matches()) {
                    return inRange(new BigDecimal(number), string, type, length, scale);
                }
            }
            case "DATE", "DATETIME", "TIME" -> {
                if (string
                        && (type.equals("TIME") ? CLEAN_TIME : CLEAN_DATE)
                                .matcher(text)
                                .matches()) {
                    return type.equals("DATETIME") && !text.contains(":")
                            ? null
                            : type.equals("TIME") || !text.contains(".")
                                    ? text
                                    : text.substring(
                                            0, Math.min(text.length(), text.indexOf('.') + 1 + Math.max(0, length)));
                } else if (!string) {
                    return null;
                }
            }
            default -> throw QueryException.notSupported("JSON_VALUE RETURNING " + type);
        }

        if (!type.contains("DATE") && !type.equals("TIME") && text.matches("(?s)-?\\d++[^\\d\\s.eE].*")) {
            return null;
        }
        if (!text.isEmpty()
                && (Character.isLetter(text.charAt(0)) || !string)
                && !Character.isDigit(json.charAt(0))
                && json.charAt(0) != '-') {
            return null;
        }
        throw QueryException.notSupported("JSON_VALUE of this text as " + type);
    }

    private static @Nullable String inRange(BigDecimal number, boolean string, String type, int precision, int scale) {
        if (type.equals("DECIMAL")) {
            BigDecimal rounded = number.setScale(Math.max(0, scale), RoundingMode.HALF_UP);
            return rounded.precision() > (precision <= 0 ? 10 : precision) ? null : rounded.toPlainString();
        } else if (!type.endsWith("SIGNED")) {
            return number.toString();
        }
        if (string && number.scale() != 0) {
            return null;
        }
        BigInteger integer = JsonScalars.rounded(number);
        boolean fits = type.equals("SIGNED")
                ? integer.bitLength() < Long.SIZE
                : integer.signum() >= 0 && integer.bitLength() <= Long.SIZE;
        return fits ? integer.toString() : null;
    }
}
