package dev.sideduck.proxy.sql.expr;

import dev.sideduck.proxy.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.replicator.schema.ColumnType;
import java.math.BigInteger;

/** Exact decimal results with MySQL's scale and rounding. DuckDB fails rather than lose a digit. */
public final class Decimals {
    /** DuckDB computes up to this many digits in 64 bits, which is several times faster. */
    public static final int NARROW = 18;

    private static final int WIDEST = ColumnType.Decimal.DUCKDB_MAX_PRECISION;
    private static final int DIGITS_PER_WORD = 9;

    private Decimals() {}

    /** The DuckDB type with the most room at this scale. */
    public static String widest(int scale) {
        if (scale >= WIDEST) {
            throw QueryException.notSupported("decimal arithmetic with " + scale + " digits after the point");
        }
        return "DECIMAL(" + WIDEST + "," + scale + ")";
    }

    /** MariaDB shows up to 38 digits after the point, where MySQL stops at 30. */
    public static void checkScale(Expr result, Settings settings) {
        if (settings.mariaDb()
                && result.scale() == Types.MAX_SCALE
                && result.precise().scale() > Types.MAX_SCALE) {
            throw QueryException.notSupported("a decimal result with more than 30 digits after the point");
        }
    }

    /** A value of the given type, from SQL whose scale may be greater: MySQL then keeps the rest out of sight. */
    public static Expr held(String sql, int heldScale, ColumnType type, boolean nullable) {
        int scale = Types.scale(type);
        if (heldScale <= scale) {
            return Expr.of(heldScale == scale ? sql : Sql.cast(sql, widest(scale)), type, nullable);
        }
        ColumnType full = new ColumnType.Decimal(Types.precision(type) + heldScale - scale, heldScale, false, false);
        return Expr.of(Sql.call("round", sql, scale), type, nullable).withNumber(Expr.of(sql, full, nullable));
    }

    /** Divides two integers or decimals. MySQL cuts the quotient after whole words of nine digits. */
    public static Expr divide(
            Expr dividend, Expr divisor, ColumnType type, int divPrecisionIncrement, boolean keepsDigits) {
        Expr left = dividend.precise();
        Expr right = divisor.precise();
        int padded = wholeWords(left.scale()) + wholeWords(right.scale());
        int increment = Math.max(0, divPrecisionIncrement - (padded - left.scale() - right.scale()));
        int cut = wholeWords(padded + increment);

        int scale = keepsDigits ? cut : Math.min(cut, Types.scale(type) + 1);
        if (left.isWideDecimal() || right.isWideDecimal()) {
            Expr wide = WideDecimals.calculate(left, "/", right, scale, type);
            return keepsDigits ? wide : wide.withNumber(null);
        }
        int shift = scale + right.scale();
        String integers =
                left.precision() - left.scale() + shift <= NARROW && right.precision() <= NARROW ? "BIGINT" : "HUGEINT";
        String quotient = Sql.infix(unscaled(left, shift, integers), "//", unscaled(right, right.scale(), integers));
        Expr result = held(scaled(quotient, scale, integers), scale, type, true);
        return keepsDigits ? result : result.withNumber(null);
    }

    /** The integer {@code number * 10^shift}, for a shift of at least its scale. */
    private static String unscaled(Expr number, int shift, String integers) {
        String whole = number.sql();
        if (number.scale() > 0) {
            boolean narrow = number.precision() + number.scale() <= NARROW;
            String room = narrow ? "DECIMAL(" + NARROW + "," + number.scale() + ")" : widest(number.scale());
            whole = narrow || number.precision() + number.scale() <= WIDEST
                    ? Sql.infix(
                            Sql.cast(number, room),
                            "*",
                            Sql.cast(powerOfTen(number.scale()), "DECIMAL(" + (number.scale() + 1) + ",0)"))
                    : Sql.call("replace", Sql.cast(number, "VARCHAR"), "'.'", "''");
        }
        whole = Sql.cast(whole, integers);
        return shift == number.scale() ? whole : Sql.infix(whole, "*", powerOfTen(shift - number.scale()));
    }

    private static String scaled(String unscaled, int scale, String integers) {
        String decimal = Sql.cast(unscaled, integers.equals("BIGINT") ? "DECIMAL(" + NARROW + ",0)" : widest(0));
        return scale == 0
                ? decimal
                : Sql.infix(
                        decimal,
                        "*",
                        Sql.cast(
                                "'0." + "0".repeat(scale - 1) + "1'",
                                scale < NARROW ? "DECIMAL(" + (scale + 1) + "," + scale + ")" : widest(scale)));
    }

    private static String powerOfTen(int exponent) {
        if (exponent >= WIDEST) {
            throw QueryException.notSupported("decimal division with this many digits after the point");
        }
        return BigInteger.TEN.pow(exponent).toString();
    }

    private static int wholeWords(int digits) {
        return (digits + DIGITS_PER_WORD - 1) / DIGITS_PER_WORD * DIGITS_PER_WORD;
    }
}
