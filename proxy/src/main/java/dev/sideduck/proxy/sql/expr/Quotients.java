package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.mysql.schema.ColumnType.Decimal.DUCKDB_MAX_PRECISION;
import static dev.sideduck.proxy.sql.expr.Decimals.NARROW;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import java.math.BigInteger;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/** Exact division of integers and decimals, done on unscaled integers: DuckDB's own goes through doubles. */
public final class Quotients {
    private static final int DIGITS_PER_WORD = 9;

    private Quotients() {}

    /**
     * MySQL cuts a quotient after whole words of nine digits, and rounds that to the type's scale to show it.
     *
     * @param narrow whether to calculate in 64 bits even where they may be too few
     */
    public static Expr divide(Expr dividend, Expr divisor, ColumnType type, int divPrecisionIncrement, boolean narrow) {
        if (Types.scale(type) >= DIGITS_PER_WORD
                && (dividend.has(Quirk.PICKED_SCALE) || divisor.has(Quirk.PICKED_SCALE))) {
            throw QueryException.notSupported("so fine a quotient of a result that has one of several scales");
        }
        Expr left = dividend.precise();
        Expr right = divisor.precise();
        int padded = wholeWords(left.scale()) + wholeWords(right.scale());
        int cut = wholeWords(padded + Math.max(0, divPrecisionIncrement - (padded - left.scale() - right.scale())));
        if (left.isWideDecimal() || right.isWideDecimal()) {
            return WideDecimals.calculate(left, "/", right, cut, type);
        }
        int enough = Math.min(cut, Types.scale(type) + 1);
        Expr shown = Decimals.held(cutAt(enough, left, right, narrow), enough, type, true);
        if (enough > Types.scale(type) && cut > enough) {
            shown = shown.withSql(quotient(enough, true, left, right, narrow));
        }
        if (cut == enough) {
            return shown;
        }
        ColumnType full = new ColumnType.Decimal(Types.precision(type) + cut - Types.scale(type), cut, false, false);
        boolean fits = cut + right.scale() < DUCKDB_MAX_PRECISION;
        return shown.withNumber(
                fits
                        ? Expr.of(cutAt(cut, left, right, false), full, true)
                        : WideDecimals.calculate(left, "/", right, cut, full));
    }

    /** The quotient, cut after so many decimals. */
    public static String cutAt(int scale, Expr left, Expr right, boolean narrow) {
        return quotient(scale, false, left, right, narrow);
    }

    /** Division in 128 bits is twenty times slower, so where the types allow large values, each row's own decide. */
    private static String quotient(int scale, boolean roundsLastDigit, Expr left, Expr right, boolean narrow) {
        int shift = Math.max(scale + right.scale(), left.scale());
        int kept = scale - (roundsLastDigit ? 1 : 0);
        BinaryOperator<String> divide = (dividend, divisor) -> !roundsLastDigit
                ? Sql.infix(dividend, "//", divisor)
                : Sql.let(
                        Sql.infix(dividend, "//", divisor),
                        n -> Sql.infix("(" + n + " + sign(" + n + ") * 5)", "//", 10));
        boolean small = shift < NARROW
                && (narrow || (left.precision() - left.scale() + shift <= NARROW && right.precision() <= NARROW));
        BiFunction<Expr, Expr, String> general =
                (a, b) -> divide.apply(unscaled(a, shift, small, narrow), unscaled(b, shift - scale, small, narrow));
        String quotient = small || Math.max(shift, 2 * Math.max(left.scale(), right.scale())) > NARROW - 4
                ? general.apply(left, right)
                : Sql.let(
                        left,
                        right,
                        (a, b) -> Sql.when(
                                isBelow(a, NARROW - Math.max(shift, 2 * left.scale())) + " AND "
                                        + isBelow(b, NARROW - Math.max(shift - scale, 2 * right.scale())),
                                divide.apply(
                                        unscaled(left.withSql(a), shift, true, true),
                                        unscaled(right.withSql(b), shift - scale, true, true)),
                                general.apply(left.withSql(a), right.withSql(b))));
        String whole = Sql.cast(quotient, small ? decimal(NARROW, 0) : Decimals.widest(0));
        return kept == 0 ? whole : Sql.infix(whole, "*", Sql.cast("'1e-" + kept + "'", decimal(kept + 1, kept)));
    }

    private static String isBelow(String number, int digits) {
        return Sql.infix(number, "BETWEEN", "-" + powerOfTen(digits - 1) + " AND " + powerOfTen(digits - 1));
    }

    /** The integer {@code number * 10^shift}, for a shift of at least its scale. */
    private static String unscaled(Expr number, int shift, boolean small, boolean hopeful) {
        int scale = number.scale();
        String whole = number.sql();
        if (scale > 0 && (small ? 2 * scale < NARROW : scale <= DIGITS_PER_WORD)) {
            String room = small && (hopeful || number.precision() + scale <= NARROW)
                    ? decimal(NARROW, scale)
                    : Decimals.widest(scale);
            whole = Sql.infix(Sql.cast(number, room), "*", Sql.cast(powerOfTen(scale), decimal(scale + 1, 0)));
        } else if (scale > 0) {
            whole = Sql.call("replace", Sql.cast(number, "VARCHAR"), "'.'", "''");
        }
        whole = Sql.cast(whole, small ? "BIGINT" : "HUGEINT");
        return shift == scale ? whole : Sql.infix(whole, "*", powerOfTen(shift - scale));
    }

    private static String decimal(int precision, int scale) {
        return "DECIMAL(" + precision + "," + scale + ")";
    }

    private static String powerOfTen(int exponent) {
        Decimals.widest(exponent);
        return BigInteger.TEN.pow(exponent).toString();
    }

    private static int wholeWords(int digits) {
        return (digits + DIGITS_PER_WORD - 1) / DIGITS_PER_WORD * DIGITS_PER_WORD;
    }
}
