package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.DuckSql;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Constants as expressions. */
public final class Literals {
    private Literals() {}

    /** A text gets the given collation. */
    public static Expr of(Value value, Collation collation) {
        if (value instanceof Value.Int number) {
            return integer(number.value(), number.unsigned());
        } else if (value instanceof Value.Decimal number) {
            return decimal(number.value());
        } else if (value instanceof Value.Real number) {
            return real(number.value());
        } else if (value instanceof Value.Text text) {
            return text(text.value(), collation);
        } else if (value instanceof Value.Bytes bytes) {
            return bytes(bytes);
        } else if (value instanceof Value.Date date) {
            return TemporalText.requireDateTime(date.text()).asDate();
        } else if (value instanceof Value.DateTime dateTime) {
            return TemporalText.requireDateTime(dateTime.text()).asDateTime();
        } else if (value instanceof Value.Time time) {
            return TemporalText.requireTime(time.text()).asTime();
        }
        return Expr.NULL;
    }

    public static Expr integer(long value) {
        return integer(BigInteger.valueOf(value), false);
    }

    public static Expr integer(BigInteger value, boolean unsigned) {
        int width = value.abs().toString().length() + (unsigned ? 0 : 1);
        return Expr.of(signed(value.toString()), Types.bigint(width, unsigned), false)
                .withConstant(new Value.Int(value, unsigned));
    }

    public static Expr bool(boolean value) {
        return Expr.bool(value ? "TRUE" : "FALSE", false).withConstant(Value.of(value ? 1 : 0));
    }

    public static Expr decimal(BigDecimal number) {
        if (Math.abs(number.scale()) > Types.MAX_PRECISION || number.precision() > Types.MAX_PRECISION) {
            throw QueryException.notSupported("a decimal number of more than 65 digits");
        }
        BigDecimal value = number.setScale(Math.max(0, number.scale()));
        int precision = Math.max(value.precision(), value.scale() + 1);
        if (value.scale() > Types.MAX_SCALE) {
            throw QueryException.notSupported("a decimal number with more than 30 digits after the point");
        }
        ColumnType type = Types.decimal(precision, value.scale());
        if (precision > ColumnType.Decimal.DUCKDB_MAX_PRECISION) {
            return WideDecimals.ofUnscaled(Sql.cast("'" + value.unscaledValue() + "'", "BIGNUM"), type, false);
        }
        String sql = value.scale() == 0
                ? Sql.cast("'" + value.toPlainString() + "'", "DECIMAL(" + precision + ",0)")
                : signed(value.toPlainString());
        return Expr.of(sql, type, false).withConstant(new Value.Decimal(value));
    }

    public static Expr real(double value) {
        if (!Double.isFinite(value)) {
            throw QueryException.notSupported("a number beyond the range of DOUBLE");
        }
        String text = Double.toString(value);
        return Expr.of(signed(text.contains("E") ? text : text + "E0"), Types.DOUBLE, false)
                .withConstant(new Value.Real(value));
    }

    public static Expr text(String value, Collation collation) {
        ColumnType type = Types.string(value.codePointCount(0, value.length()), collation);
        return Expr.of(DuckSql.string(value), type, false)
                .withText(Coercibility.LITERAL, isPlainAscii(value))
                .withConstant(Value.of(value));
    }

    public static Expr bytes(Value.Bytes value) {
        return Expr.of("unhex('" + value.hex() + "')", Types.string(value.hex().length() / 2, Collation.BINARY), false)
                .withText(Coercibility.LITERAL, false)
                .withConstant(value);
    }

    /** A literal such as {@code 0x41}: bytes that count as a number in arithmetic. */
    public static Expr bits(Value.Bytes value, boolean unsigned) {
        if (value.hex().length() > 16) {
            // Versions take its last eight bytes, or zero.
            return bytes(value)
                    .withNumber(Expr.of(
                            Sql.cast(
                                    RuntimeErrors.refuse("a hexadecimal literal of over 8 bytes as a number"),
                                    "UBIGINT"),
                            Types.bigint(21, true),
                            false));
        }
        BigInteger number = new BigInteger("0" + value.hex(), 16);
        return bytes(value).withNumber(integer(number, unsigned || number.bitLength() == Long.SIZE));
    }

    public static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static String signed(String number) {
        return number.startsWith("-") ? "(" + number + ")" : number;
    }
}
