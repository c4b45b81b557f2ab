package dev.sideduck.proxy.sql.function.number;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.expr.WideDecimals;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.json.JsonScalars;
import dev.sideduck.proxy.sql.function.string.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CAST to SIGNED, UNSIGNED, DECIMAL, DOUBLE and FLOAT. */
public final class NumberCasts {
    private static final Pattern NUMBER =
            Pattern.compile("[ \\t-\\r]*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++))([eE][-+]?\\d++)?");
    private static final int MOST_DIGITS = 70;

    private static final JavaFunction TEXT_TO_BITS = JavaFunction.of("text_to_bits", BIGINT, List.of(VARCHAR), in -> {
        BigInteger value = NumberText.integer(in.text(0));
        boolean fits = value.bitLength() <= (value.signum() < 0 ? Long.SIZE - 1 : Long.SIZE);
        // It stops at the least signed or the greatest unsigned number.
        return fits ? value.longValue() : value.signum() < 0 ? Long.MIN_VALUE : -1L;
    });
    private static final JavaFunction TEXT_TO_DECIMAL = JavaFunction.of(
            "text_to_decimal",
            VARCHAR,
            List.of(VARCHAR, BIGINT, BIGINT),
            in -> decimal(in.text(0), (int) in.integer(1), (int) in.integer(2)));

    public static final List<JavaFunction> JAVA_FUNCTIONS = List.of(TEXT_TO_BITS, TEXT_TO_DECIMAL);

    private NumberCasts() {}

    /** The 64 bits of the value's integer, read with or without a sign. */
    public static Expr toInteger(Call call, boolean unsigned) {
        Expr value = call.argument(0);
        Expr integer = integer(call);
        int width = (int) Math.min(
                21, Math.max(value.length(), value.kind() == Kind.INT && value.unsigned() == unsigned ? 1 : 21));
        ColumnType type = Types.bigint(width, unsigned);
        if (integer.constant() instanceof Value.Int number) {
            long bits = number.value().longValue();
            return Literals.integer(
                            new BigInteger(unsigned ? Long.toUnsignedString(bits) : Long.toString(bits)), unsigned)
                    .withType(type);
        } else if (integer.unsigned() == unsigned) {
            return Expr.of(integer.sql(), type, value.nullable());
        }
        if (unsigned && (value.kind() == Kind.DECIMAL || value.kind() == Kind.DOUBLE)) {
            return Expr.of(Sql.cast(integer, "UBIGINT"), type, value.nullable());
        }
        String range = BigInteger.ONE.shiftLeft(Long.SIZE).toString();
        String sql = Sql.let(
                Sql.cast(integer, "HUGEINT"),
                n -> unsigned
                        ? Sql.when(n + " < 0", n + " + " + range, n)
                        : Sql.when(n + " > " + Long.MAX_VALUE, n + " - " + range, n));
        return Expr.of(Sql.cast(sql, unsigned ? "UBIGINT" : "BIGINT"), type, value.nullable());
    }

    private static Expr integer(Call call) {
        Expr value = call.argument(0);
        if (value.kind().isTemporal() && value.scale() == 0) {
            return call.number(0);
        } else if (value.kind() == Kind.JSON) {
            return Expr.of(Numbers.bigintOf(JsonScalars.numberText(value, true)), Types.bigint(21), true);
        } else if (value.kind().isString()
                && value.number() == null
                && !(value.type() instanceof ColumnType.Labelled)) {
            return Expr.of(TEXT_TO_BITS.call(Texts.of(call, 0).sql(0)), Types.bigint(21), true);
        }
        Expr integer = call.integer(0);
        if (value.kind() == Kind.DECIMAL || value.kind() == Kind.DOUBLE) {
            // What MySQL makes of a negative fraction depends on where the fraction comes from.
            return call.words().get(0).equals("UNSIGNED")
                    ? integer.withSql(
                            Sql.let(integer, n -> Sql.unless(n + " < 0", "CAST of a negative fraction to UNSIGNED", n)))
                    : integer;
        }
        return integer;
    }

    /** A value that does not fit becomes the greatest that does. */
    public static Expr toDecimal(Call call, String writtenPrecision, String writtenScale) {
        int scale = writtenScale.isEmpty() ? 0 : Integer.parseInt(writtenScale);
        int written = writtenPrecision.isEmpty() ? 0 : Integer.parseInt(writtenPrecision);
        int precision = written == 0 && scale == 0 ? 10 : written;
        if (precision > Types.MAX_PRECISION || scale > Types.MAX_SCALE || scale > precision) {
            throw call.refusal("to DECIMAL(" + precision + "," + scale + ")");
        }
        ColumnType type = Types.decimal(precision, scale);
        String target = StoredForms.duckDbType(type);
        Expr value = call.argument(0);
        Quirk.MATCHED_TEXT.refuseIn(value, "CAST of the result of a regular expression to DECIMAL");

        String text = asText(call);
        if (text != null && precision > ColumnType.Decimal.DUCKDB_MAX_PRECISION) {
            return WideDecimals.ofUnscaled(
                    Sql.cast(Sql.call("replace", TEXT_TO_DECIMAL.call(text, precision, scale), "'.'", "''"), "BIGNUM"),
                    type,
                    value.nullable());
        } else if (text != null) {
            return Expr.of(Sql.cast(TEXT_TO_DECIMAL.call(text, precision, scale), target), type, value.nullable());
        }
        Expr number = call.number(0).precise();
        int whole = number.precision() - number.scale() + (number.scale() > scale ? 1 : 0);
        if (whole <= precision - scale || precision > ColumnType.Decimal.DUCKDB_MAX_PRECISION) {
            return Expr.of(Sql.cast(number, target), type, value.nullable());
        }
        String exact = "DECIMAL(" + precision + "," + scale + ")";
        String most = greatest(precision, scale).toPlainString();
        String sql = Sql.let(
                number,
                n -> Sql.call(
                        "coalesce",
                        "TRY_CAST(" + n + " AS " + exact + ")",
                        Sql.cast(Sql.when(n + " < 0", "'-" + most + "'", n + " > 0", "'" + most + "'"), exact)));
        return Expr.of(Sql.cast(sql, target), type, value.nullable());
    }

    /** Null for a value that is exact as a number. MySQL takes a double by its shortest digits. */
    private static @Nullable String asText(Call call) {
        Expr value = call.argument(0);
        if (value.kind() == Kind.JSON) {
            return JsonScalars.numberText(value, false);
        } else if (value.isWideDecimal()) {
            return call.string(0).sql();
        } else if (value.kind().isString()
                && value.number() == null
                && !(value.type() instanceof ColumnType.Labelled)) {
            return Texts.of(call, 0).sql(0);
        }
        return call.number(0).kind() == Kind.DOUBLE ? Sql.cast(call.number(0), "VARCHAR") : null;
    }

    private static String decimal(String text, int precision, int scale) {
        // DuckDB rounds as MySQL does, and here that cannot make the number too long.
        int point = text.indexOf('.');
        if (precision <= ColumnType.Decimal.DUCKDB_MAX_PRECISION
                && (point < 0 ? text.length() : point) < precision - scale
                && NumberText.isPlain(text, Decimals.NARROW)) {
            return text;
        }
        Matcher number = NUMBER.matcher(text);
        if (!number.lookingAt()) {
            return "0";
        }
        String exponent = Objects.requireNonNullElse(number.group(2), "");
        if (number.group(1).length() > MOST_DIGITS || exponent.length() > "e-308".length()) {
            throw QueryException.notSupported("CAST of so long a number to DECIMAL");
        }
        BigDecimal most = greatest(precision, scale);
        return new BigDecimal(number.group(1) + exponent)
                .setScale(scale, RoundingMode.HALF_UP)
                .min(most)
                .max(most.negate())
                .toPlainString();
    }

    private static BigDecimal greatest(int precision, int scale) {
        return new BigDecimal(BigInteger.TEN.pow(precision).subtract(BigInteger.ONE), scale);
    }

    public static Expr toFloating(Call call, boolean single) {
        Expr real = call.real(0);
        return single
                ? Expr.of(
                        Sql.cast(Sql.cast(real, "FLOAT"), "DOUBLE"),
                        new ColumnType.Floating(4, ColumnType.UNSPECIFIED, ColumnType.UNSPECIFIED, false, false),
                        real.nullable())
                : Expr.of(real.sql(), Types.DOUBLE, real.nullable());
    }
}
