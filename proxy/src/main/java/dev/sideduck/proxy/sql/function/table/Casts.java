package dev.sideduck.proxy.sql.function.table;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.proxy.sql.function.json.JsonWriting;
import dev.sideduck.proxy.sql.function.number.NumberCasts;
import dev.sideduck.proxy.sql.function.string.StringCasts;
import dev.sideduck.proxy.sql.function.time.ClockFunctions;
import dev.sideduck.proxy.sql.function.time.DateConstructors;
import java.util.List;
import java.util.stream.Stream;

/** CAST and CONVERT. */
final class Casts {
    static final Family FAMILY = new Family(
            "Casts",
            List.of(
                    SqlFunction.of("CAST", 1, 2, Casts::cast)
                            .limitedBy("Also written `CONVERT(value, type)` and `BINARY value`. Not to spatial types."),
                    SqlFunction.of(
                                    "CONVERT",
                                    1,
                                    1,
                                    call -> StringCasts.cast(
                                            call.string(0),
                                            call.settings()
                                                    .defaultCollation(
                                                            call.words().get(0)),
                                            ""))
                            .limitedBy("With `USING` and a character set that a client may use.")),
            Stream.concat(StringCasts.JAVA_FUNCTIONS.stream(), NumberCasts.JAVA_FUNCTIONS.stream())
                    .toList());

    private static final int FLOAT_BITS = 24;

    private Casts() {}

    private static Expr cast(Call call) {
        String type = call.words().get(0);
        String length = call.words().get(1);
        String charset = call.words().get(3);
        Settings settings = call.settings();
        if (call.size() > 1) {
            if (!type.equals("DATETIME")) {
                throw call.refusal("AT TIME ZONE to " + type);
            }
            return DateConstructors.toUtc(call, ClockFunctions.digits(call, length));
        }
        return switch (type) {
            case "CHAR" ->
                StringCasts.cast(
                        call.string(0),
                        charset.isEmpty() ? settings.collation() : settings.defaultCollation(charset),
                        length);
            case "BINARY" -> {
                if (settings.mariaDb()
                        && !length.isEmpty()
                        && call.string(0).kind() == Kind.TEXT
                        && !call.string(0).ascii()) {
                    throw call.refusal("of text to BINARY with a length, as MariaDB has it");
                }
                yield StringCasts.cast(call.string(0), Collation.BINARY, length);
            }
            case "SIGNED", "UNSIGNED" -> NumberCasts.toInteger(call, type.equals("UNSIGNED"));
            case "DECIMAL" -> NumberCasts.toDecimal(call, length, call.words().get(2));
            case "DOUBLE", "REAL", "FLOAT" -> {
                if (!call.words().get(2).isEmpty()) {
                    throw call.refusal("to " + type + " with a scale");
                }
                yield NumberCasts.toFloating(
                        call,
                        type.equals("FLOAT")
                                ? length.isEmpty() || Integer.parseInt(length) <= FLOAT_BITS
                                : type.equals("REAL") && settings.sqlMode().has("REAL_AS_FLOAT"));
            }
            case "DATE" -> DateConstructors.toDate(call);
            case "DATETIME" -> DateConstructors.toDateTime(call, ClockFunctions.digits(call, length));
            case "TIME" -> DateConstructors.toTime(call, ClockFunctions.digits(call, length));
            case "YEAR" -> DateConstructors.toYear(call);
            case "JSON" -> JsonWriting.cast(call);
            default -> throw call.refusal("to " + type);
        };
    }
}
