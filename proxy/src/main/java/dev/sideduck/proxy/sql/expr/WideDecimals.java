package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.replicator.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/**
 * Decimals of more than DuckDB's 38 digits. They are shown, compared, sorted and summed in full; other work narrows them
 * to 38 digits, and fails on a value that does not fit.
 */
public final class WideDecimals {
    static final JavaFunction TEXT = JavaFunction.of(
            "decimal_text",
            VARCHAR,
            List.of(VARCHAR, BIGINT),
            in -> new BigDecimal(new BigInteger(in.text(0)), (int) in.integer(1)).toPlainString());

    private WideDecimals() {}

    static Expr read(String storedSql, ColumnType type, boolean nullable) {
        int scale = Types.scale(type);
        return Expr.of(storedSql, type, nullable)
                .storedAs(storedSql, stored -> Sql.cast(text(stored, scale), Decimals.widest(scale)));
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
        String text = number.isWideDecimal() ? text(number.carrier(), number.scale()) : Sql.cast(number, "VARCHAR");
        String zeros = "'" + "0".repeat(scale - number.scale()) + "'";
        return Sql.cast(Sql.infix(Sql.call("replace", text, "'.'", "''"), "||", zeros), "BIGNUM");
    }

    private static String unscaled(String stored, int scale) {
        return scale == 0 ? stored : Sql.call("struct_extract", stored, "'unscaled'");
    }
}
