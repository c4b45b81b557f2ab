package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.mysql.schema.ColumnType.Decimal.DUCKDB_MAX_PRECISION;
import static dev.sideduck.proxy.sql.expr.Decimals.NARROW;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import java.math.BigInteger;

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

    private static String cutAt(int scale, Expr left, Expr right, boolean narrow) {
        int shift = Math.max(scale + right.scale(), left.scale());
        boolean small = shift < NARROW
                && (narrow || (left.precision() - left.scale() + shift <= NARROW && right.precision() <= NARROW));
        String quotient =
                Sql.infix(unscaled(left, shift, small, narrow), "//", unscaled(right, shift - scale, small, narrow));
        String whole = Sql.cast(quotient, small ? decimal(NARROW, 0) : Decimals.widest(0));
        return scale == 0 ? whole : Sql.infix(whole, "*", Sql.cast("'1e-" + scale + "'", decimal(scale + 1, scale)));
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
