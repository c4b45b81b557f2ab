package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import java.math.BigInteger;

/** Exact decimal results with MySQL's scale and rounding. DuckDB fails rather than lose a digit. */
public final class Decimals {
    /** DuckDB computes up to this many digits in 64 bits, which is several times faster. */
    public static final int NARROW = 18;

    private static final int WIDEST = ColumnType.Decimal.DUCKDB_MAX_PRECISION;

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

    /** Thirty decimals would leave eight digits before the point, so they are added only to show the value. */
    public static Expr padded(Expr value, ColumnType type) {
        return WideDecimals.ofUnscaled(WideDecimals.unscaled(value, Types.scale(type)), type, value.nullable())
                .withNumber(value);
    }

    /** A value of the given type, from SQL whose scale may be greater: MySQL then keeps the rest out of sight. */
    public static Expr held(String sql, int heldScale, ColumnType type, boolean nullable) {
        int scale = Types.scale(type);
        if (heldScale < scale && scale == Types.MAX_SCALE) {
            return padded(Expr.of(sql, Types.decimal(WIDEST, heldScale), nullable), type);
        } else if (heldScale <= scale) {
            return Expr.of(heldScale == scale ? sql : Sql.cast(sql, widest(scale)), type, nullable);
        }
        ColumnType full = new ColumnType.Decimal(Types.precision(type) + heldScale - scale, heldScale, false, false);
        return Expr.of(Sql.call("round", sql, scale), type, nullable).withNumber(Expr.of(sql, full, nullable));
    }

    /** The BIGINT {@code number * 10^shift}, for a shift from its scale up, which is at most 9. It fails if that is too large. */
    public static String shifted(String number, int scale, int shift) {
        String power = BigInteger.TEN.pow(shift).toString();
        if (scale == 0) {
            return Sql.infix(Sql.cast(number, "BIGINT"), "*", power);
        }
        return Sql.let(
                Sql.cast(number, "DECIMAL(" + NARROW + "," + scale + ")"),
                narrow ->
                        "(CAST(trunc(%1$s) AS BIGINT) * %2$s + CAST((%1$s - trunc(%1$s)) * CAST(%3$s AS DECIMAL(%4$s,0)) AS BIGINT) * %5$s)"
                                .formatted(
                                        narrow,
                                        power,
                                        BigInteger.TEN.pow(scale),
                                        scale + 1,
                                        BigInteger.TEN.pow(shift - scale)));
    }
}
