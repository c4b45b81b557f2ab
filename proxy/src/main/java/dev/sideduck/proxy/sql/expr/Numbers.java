package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.DuckSql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Collectors;

/** MySQL's implicit conversions to numbers and to truth values. */
public final class Numbers {
    static final JavaFunction TEXT_TO_DOUBLE =
            JavaFunction.of("text_to_double", DOUBLE, List.of(VARCHAR), in -> NumberText.real(in.text(0)));

    static final JavaFunction TEXT_TO_INTEGER = JavaFunction.of(
            "text_to_integer", BIGINT, List.of(VARCHAR, BIGINT), in -> bigint(in.text(0), (int) in.integer(1)));
    static final JavaFunction TEXT_TO_EXACT =
            JavaFunction.of("text_to_exact", VARCHAR, List.of(VARCHAR, BIGINT), in -> {
                BigDecimal number = exact(in.text(0));
                if (number.scale() > in.integer(1)) {
                    throw QueryException.notSupported("comparing a number with text that has so many decimals");
                }
                return number.toPlainString();
            });

    /** What MySQL does with a line break before the digits of an integer: a column skips it, and a literal stops there. */
    private static final int STOPS = 0;

    private static final int SKIPS = 1;
    private static final int EITHER = 2;

    /** Up to here, DuckDB's cast from DECIMAL gives the nearest double. */
    private static final int EXACT_DIGITS = 15;

    private static final String DIGITS_OF_DATE = "(year(%1$s) * 10000 + month(%1$s) * 100 + day(%1$s))";

    private Numbers() {}

    /** What arithmetic makes of a value: an INT, a DECIMAL or a DOUBLE. */
    public static Expr toNumber(Expr value) {
        if (value.kind() == Kind.BYTES && value.number() != null) {
            return value.number();
        }
        return switch (value.kind()) {
            case BOOL ->
                value.constant() instanceof Value.Int truth
                        ? Literals.integer(truth.value(), false)
                        : Expr.of(Sql.cast(value, "INTEGER"), Types.bigint(2), value.nullable());
            case INT, DECIMAL, DOUBLE -> value;
            case DATE, DATETIME, TIME -> temporal(value);
            default -> toDouble(value);
        };
    }

    /** As above, but an ENUM or a SET is an integer to MariaDB. */
    public static Expr toNumber(Expr value, Settings settings) {
        return settings.mariaDb() && value.type() instanceof ColumnType.Labelled ? toInteger(value) : toNumber(value);
    }

    public static Expr toDouble(Expr value) {
        checkPlain(value);
        if (value.kind() == Kind.DOUBLE) {
            return value;
        } else if (value.constant() instanceof Value.Text text) {
            return Literals.real(NumberText.real(text.value()));
        } else if (value.constant() instanceof Value.Decimal decimal && value.number() == null) {
            return Literals.real(decimal.value().doubleValue());
        }
        String sql = switch (value.kind()) {
            case NULL, BOOL, INT -> Sql.cast(value, "DOUBLE");
            case DECIMAL -> decimalToDouble(value.precise());
            case TEXT ->
                value.type() instanceof ColumnType.Labelled
                        ? Sql.cast(position(value), "DOUBLE")
                        : TEXT_TO_DOUBLE.call(value);
            case BYTES ->
                value.number() != null
                        ? Sql.cast(value.number(), "DOUBLE")
                        : TEXT_TO_DOUBLE.call(ByteTexts.WIDEN.call(Strings.hex(value)));
            case DATE, DATETIME, TIME -> toDouble(temporal(value)).sql();
            case JSON -> JsonValues.toDouble(value);
            default -> throw QueryException.notSupported("a spatial, vector or address value as a number");
        };
        return Expr.of(sql, Types.DOUBLE, value.nullable());
    }

    /** Text such as that of DAYNAME, or of an ENUM in a CASE, counts as another number than it spells, and has one. */
    public static void checkPlain(Expr value) {
        if (value.kind() == Kind.TEXT && value.number() != null) {
            throw QueryException.notSupported("this computed text as a number");
        }
    }

    private static String decimalToDouble(Expr value) {
        if (value.isWideDecimal()) {
            return Sql.cast(WideDecimals.text(value.carrier(), value.scale()), "DOUBLE");
        }
        return Sql.cast(value.precision() <= EXACT_DIGITS ? value.sql() : Sql.cast(value, "VARCHAR"), "DOUBLE");
    }

    /** What a function makes of an argument that must be an integer: numbers are rounded, and text is cut at its point. */
    public static Expr toInteger(Expr value) {
        checkPlain(value);
        if (value.constant() instanceof Value.Text text) {
            return Literals.integer(bigint(text.value(), STOPS));
        }
        if (value.kind() == Kind.TEXT) {
            String sql = value.type() instanceof ColumnType.Labelled
                    ? position(value)
                    : TEXT_TO_INTEGER.call(value, value.isTableColumn() ? SKIPS : EITHER);
            return Expr.of(sql, Types.bigint(21), value.nullable());
        }
        Expr number = toNumber(value);
        if (number.kind() == Kind.INT) {
            return number;
        } else if (value.kind() == Kind.BYTES
                || value.kind() == Kind.JSON
                || value.kind().isTemporal()) {
            throw QueryException.notSupported("this " + value.kind() + " value as an integer");
        }
        return Expr.of(Sql.cast(number.precise(), "BIGINT"), Types.bigint(21), value.nullable());
    }

    /** The integer that a text starts with. */
    public static String bigintOf(Object text) {
        return TEXT_TO_INTEGER.call(text, STOPS);
    }

    /** Whether a value is other than zero. */
    public static Expr toBool(Expr value) {
        return value.kind() == Kind.BOOL ? value : value.converted("truth", Numbers::isNotZero);
    }

    private static Expr isNotZero(Expr value) {
        if (value.kind() == Kind.JSON) {
            throw QueryException.notSupported("JSON as a condition");
        }
        Expr number = toNumber(value).precise();
        String sql = number.isWideDecimal() ? toDouble(number).sql() : number.sql();
        return Expr.bool(Sql.infix(sql, "<>", 0), value.nullable());
    }

    /** The DOUBLE, or MySQL's error if it has overflowed. */
    public static String finite(String sql) {
        String error = RuntimeErrors.raise(ErrorCode.OUT_OF_RANGE, "DOUBLE value is out of range");
        return Sql.let(sql, value -> Sql.when(Sql.call("isinf", value), error, value));
    }

    /** An ENUM's index, or a SET's bits. */
    public static String position(Expr value) {
        ColumnType.Labelled type = (ColumnType.Labelled) value.type();
        if (!type.doubtful().isEmpty()
                || (type instanceof ColumnType.LabelSet && type.labels().contains(""))) {
            throw QueryException.notSupported("the order of an ENUM or SET whose labels cannot be told apart");
        }
        String labels = type.labels().stream().map(DuckSql::string).collect(Collectors.joining(", ", "[", "]"));
        if (type instanceof ColumnType.Enumeration) {
            return Sql.let(
                    value.stored() == null ? value : value.carrier(),
                    label -> Sql.when(
                            label + " IS NOT NULL", Sql.call("coalesce", Sql.call("list_position", labels, label), 0)));
        }
        String bit = "coalesce(CAST(1 AS HUGEINT) << (list_position(" + labels + ", member) - 1), 0)";
        return "list_sum(list_transform(string_split(" + value.sql() + ", ','), lambda member: " + bit + "))";
    }

    /** 2024-02-29 counts as 20240229. */
    private static Expr temporal(Expr argument) {
        Expr value = argument.has(Quirk.HIDDEN_MICROS) ? argument.settled() : argument;
        String digits = value.scale() > 0 || value.kind() == Kind.TIME || value.isDateAsText()
                ? Sql.call("regexp_replace", Strings.temporalText(value), "'\\b-|[ :]'", "''", "'g'")
                : Sql.let(
                        value,
                        date -> Sql.when(
                                Sql.call("isinf", date),
                                0,
                                (value.kind() == Kind.DATE
                                                ? DIGITS_OF_DATE
                                                : "(" + DIGITS_OF_DATE
                                                        + " * 1000000 + hour(%1$s) * 10000 + minute(%1$s) * 100 + second(%1$s))")
                                        .formatted(date)));
        return value.scale() == 0
                ? Expr.of(Sql.cast(digits, "BIGINT"), Types.bigint(value.precision() + 1), value.nullable())
                : Expr.of(
                        Sql.cast(digits, Decimals.widest(value.scale())),
                        Types.decimal(value.precision(), value.scale()),
                        value.nullable());
    }

    /** The number that a text starts with, in all its digits. */
    static BigDecimal exact(String text) {
        String digits = NumberText.prefix(text);
        if (digits.length() > 2 * Types.MAX_PRECISION || digits.matches(".*[eE][-+]?\\d{3,}")) {
            throw QueryException.notSupported("comparing a number with text that has so many digits");
        }
        return new BigDecimal(digits).stripTrailingZeros();
    }

    private static long bigint(String text, int lineBreak) {
        BigInteger value = NumberText.integer(lineBreak == STOPS ? text : NumberText.withoutLeadingSpace(text));
        if (lineBreak == EITHER && !value.equals(NumberText.integer(text))) {
            throw QueryException.notSupported("computed text that starts with a line break as an integer");
        }
        if (value.bitLength() >= Long.SIZE) {
            throw QueryException.notSupported("text that is out of BIGINT's range as an integer");
        }
        return value.longValue();
    }
}
