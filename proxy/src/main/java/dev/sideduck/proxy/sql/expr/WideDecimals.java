package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decimals of more than DuckDB's 38 digits. They are shown, compared, sorted and calculated with in full; a function narrows them
 * to 38 digits, and fails on a value that does not fit.
 */
public final class WideDecimals {
    static final JavaFunction TEXT = JavaFunction.of(
            "decimal_text",
            VARCHAR,
            List.of(VARCHAR, BIGINT),
            in -> new BigDecimal(new BigInteger(in.text(0)), (int) in.integer(1)).toPlainString());

    static final JavaFunction CALCULATE =
            JavaFunction.of("decimal_calculate", VARCHAR, List.of(VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT), in -> {
                BigDecimal result = calculate(
                        new BigDecimal(in.text(0)), in.text(1), new BigDecimal(in.text(2)), (int) in.integer(3));
                if (result != null
                        && result.precision() - result.scale() + Math.min(result.scale(), Types.MAX_SCALE)
                                > Types.MAX_PRECISION) {
                    throw QueryException.notSupported("a decimal result of more than 65 digits");
                }
                return result == null
                        ? null
                        : result.setScale((int) in.integer(4), RoundingMode.HALF_UP)
                                .unscaledValue()
                                .toString();
            });

    private WideDecimals() {}

    /** Arithmetic in full, of which MySQL holds {@code heldScale} digits after the point. */
    public static Expr calculate(Expr left, String operator, Expr right, int heldScale, ColumnType type) {
        IntFunction<Expr> rounded = scale -> ofUnscaled(
                Sql.cast(CALCULATE.call(text(left), "'" + operator + "'", text(right), heldScale, scale), "BIGNUM"),
                scale == Types.scale(type) ? type : new ColumnType.Decimal(Types.MAX_PRECISION, scale, false, false),
                true);
        return rounded.apply(Types.scale(type))
                .withNumber(heldScale > Types.scale(type) ? rounded.apply(heldScale) : null);
    }

    private static @Nullable BigDecimal calculate(BigDecimal left, String operator, BigDecimal right, int scale) {
        return switch (operator) {
            case "+" -> left.add(right);
            case "-" -> left.subtract(right);
            case "*" -> left.multiply(right);
            case "%" -> right.signum() == 0 ? null : left.remainder(right);
            default -> right.signum() == 0 ? null : left.divide(right, scale, RoundingMode.DOWN);
        };
    }

    private static String text(Expr number) {
        return number.isWideDecimal() ? text(number.carrier(), number.scale()) : Sql.cast(number, "VARCHAR");
    }

    static Expr read(String storedSql, ColumnType type, boolean nullable) {
        int scale = Types.scale(type);
        return Expr.of(storedSql, type, nullable)
                .storedAs(
                        storedSql,
                        stored -> Sql.cast(text(stored, scale), Decimals.widest(Math.min(scale, Types.MAX_SCALE))));
    }

    public static Expr ofUnscaled(String bignum, ColumnType type, boolean nullable) {
        int scale = Types.scale(type);
        String stored = scale == 0
                ? bignum
                : Sql.let(
                        bignum,
                        value -> Sql.when(
                                value + " IS NOT NULL",
                                "struct_pack(unscaled := " + value + ", scale := " + Sql.cast(scale, "UTINYINT")
                                        + ")"));
        return read(stored, type, nullable);
    }

    static String text(String stored, int scale) {
        return TEXT.call(Sql.cast(unscaled(stored, scale), "VARCHAR"), scale);
    }

    /** Any integer or decimal as a BIGNUM of units of {@code 10^-scale}, which is at least its own scale. */
    public static String unscaled(Expr number, int scale) {
        if (number.isWideDecimal() && number.scale() == scale) {
            return unscaled(number.carrier(), scale);
        }
        String zeros = "'" + "0".repeat(scale - number.scale()) + "'";
        return Sql.cast(Sql.infix(Sql.call("replace", text(number), "'.'", "''"), "||", zeros), "BIGNUM");
    }

    private static String unscaled(String stored, int scale) {
        return scale == 0 ? stored : Sql.call("struct_extract", stored, "'unscaled'");
    }
}
