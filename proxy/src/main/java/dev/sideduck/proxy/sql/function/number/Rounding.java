package dev.sideduck.proxy.sql.function.number;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.ServerLocale;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.string.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** ROUND, TRUNCATE, FLOOR, CEILING and FORMAT. Exact numbers round half away from zero, and doubles to even. */
final class Rounding {
    static final JavaFunction FORMAT = JavaFunction.of(
            "format",
            VARCHAR,
            List.of(VARCHAR, BIGINT, VARCHAR, BOOLEAN),
            in -> in.parsed(2, ServerLocale.class, name -> locale(name, in.bool(3)))
                    .grouped(
                            in.integer(1) < 0
                                    ? in.text(0)
                                    : new BigDecimal(in.text(0))
                                            .setScale((int) in.integer(1), RoundingMode.HALF_UP)
                                            .toPlainString()));

    static final JavaFunction ROUND_EXACT =
            JavaFunction.of("round_exact", VARCHAR, List.of(VARCHAR, BIGINT, BOOLEAN), in -> {
                BigDecimal number = new BigDecimal(in.text(0));
                int places = (int) Math.max(-2 * Types.MAX_PRECISION, Math.min(number.scale(), in.integer(1)));
                return number.setScale(places, in.bool(2) ? RoundingMode.DOWN : RoundingMode.HALF_UP)
                        .toPlainString();
            });

    static final JavaFunction ROUND_DOUBLE = JavaFunction.of(
                    "round_double", DOUBLE, List.of(DOUBLE, BIGINT, BOOLEAN), in -> {
                        long places = in.integer(1);
                        double power = Math.abs(places) <= 22
                                ? Math.pow(10, (double) Math.abs(places))
                                : Double.parseDouble("1e" + Math.abs(places));
                        double scaled = places < 0 ? in.real(0) / power : in.real(0) * power;
                        double whole =
                                !in.bool(2) ? Math.rint(scaled) : scaled >= 0 ? Math.floor(scaled) : Math.ceil(scaled);
                        return places < 0
                                ? (Double.isInfinite(power) ? 0 : whole * power)
                                : Double.isFinite(scaled) ? whole / power : in.real(0);
                    })
            .streaming();

    /** From here on a double has no fraction, so adding it rounds to even. */
    private static final String NO_FRACTION = "4503599627370496E0";

    private static final int BIGINT_DIGITS = 18;

    private Rounding() {}

    static Expr toWhole(Call call, String function) {
        Expr number = operand(call);
        if (number.kind() == Kind.INT) {
            return Expr.of(number.sql(), Types.bigint(21, number.unsigned()), number.nullable());
        } else if (number.kind() == Kind.DOUBLE) {
            return Expr.of(
                    signedZero(call, Sql.call(function, number)),
                    call.settings().isOlderOrMariaDb() ? Types.fixedDouble(0) : Types.DOUBLE,
                    number.nullable());
        }
        int digits = number.precision() - number.scale() + (number.scale() > 0 ? 1 : 0);
        String sql = Sql.call(function, withRoom(number.precise()));
        boolean small = digits <= BIGINT_DIGITS;
        String held = small ? "BIGINT" : Decimals.widest(0);
        String bucket = function.equals("floor") ? bucket(call, held) : null;
        return Expr.of(
                bucket != null ? bucket : Sql.cast(sql, held),
                small ? Types.bigint(21) : Types.decimal(digits, 0),
                number.nullable());
    }

    /** FLOOR of a quotient by a positive integer, as reports put values into buckets. It needs no decimals unless the value is negative. */
    private static @Nullable String bucket(Call call, String held) {
        Expr quotient = call.argument(0);
        List<Expr> operands = quotient.term().arguments();
        if (!quotient.calls(Set.of("/"))
                || !quotient.isScalar()
                || !(operands.get(1).constant() instanceof Value.Int divisor)
                || divisor.value().signum() <= 0
                || divisor.value().bitLength() > Integer.SIZE) {
            return null;
        }
        Expr dividend = operands.get(0);
        int scale = dividend.scale();
        if ((dividend.kind() != Kind.INT && dividend.kind() != Kind.DECIMAL)
                || dividend.number() != null
                || dividend.isWideDecimal()
                || scale > 6) {
            return null;
        }
        BigInteger unit = divisor.value().multiply(BigInteger.TEN.pow(scale));
        // A quotient that is rounded first reaches the next integer a little early.
        BigInteger early = call.settings().roundsQuotients()
                ? unit.divide(BigInteger.TEN.pow(quotient.scale())).shiftRight(1)
                : BigInteger.ZERO;
        return Sql.share(
                List.of(dividend),
                shared -> Sql.when(
                        Sql.infix(shared.get(0), "BETWEEN", "0 AND " + BigInteger.TEN.pow(BIGINT_DIGITS - 1 - scale)),
                        Sql.cast(
                                Sql.infix(
                                        Sql.infix(Decimals.shifted(shared.get(0).sql(), scale, scale), "+", early),
                                        "//",
                                        unit),
                                held),
                        Sql.cast(
                                Sql.call(
                                        "floor",
                                        withRoom(call.apply("/", shared.get(0), operands.get(1))
                                                .precise())),
                                held)));
    }

    /** MySQL takes a date for a double here, and MariaDB rounds it as a date. */
    static Expr operand(Call call) {
        if (call.argument(0).kind().isTemporal()
                || (call.argument(0).number() != null && call.argument(0).kind() == Kind.BYTES)) {
            throw call.refusal("of a date, a time or a hexadecimal literal");
        }
        return call.number(0);
    }

    /** MariaDB never shows -0, and adding zero takes that sign away. */
    private static String signedZero(Call call, String real) {
        return call.settings().mariaDb() ? Sql.infix(real, "+", "0E0") : real;
    }

    /** Rounding up can add a digit. */
    private static String withRoom(Expr decimal) {
        return Sql.cast(
                decimal,
                StoredForms.duckDbType(Types.decimal(decimal.precision() + 1, 0))
                        .replace(",0)", "," + decimal.scale() + ")"));
    }

    /** Where the places vary, the result keeps the type of the number. */
    private static Expr roundToEach(Call call, Expr number) {
        boolean truncate = call.name().equals("TRUNCATE");
        if (call.settings().isOlderOrMariaDb() || number.number() != null) {
            throw call.refusal("of this value to places that are not a constant");
        }
        String rounded = number.kind() == Kind.DOUBLE
                ? ROUND_DOUBLE.call(number, Texts.count(call, 1), truncate)
                : ROUND_EXACT.call(Sql.cast(number, "VARCHAR"), Texts.count(call, 1), truncate);
        ColumnType type = number.kind() == Kind.DOUBLE
                ? Types.DOUBLE
                : number.kind() == Kind.INT
                        ? Types.bigint(21, number.unsigned())
                        : Types.decimal(number.precision() + 1, number.scale());
        return Expr.of(Sql.cast(rounded, StoredForms.duckDbType(type)), type, true)
                .with(Quirk.OTHER_TEXT);
    }

    static Expr round(Call call) {
        Expr number = operand(call);
        if (call.size() > 1
                && (call.argument(1).readsRows()
                        || (call.argument(1).kind() == Kind.NULL && number.kind() != Kind.DECIMAL))) {
            return roundToEach(call, number);
        }
        int places = places(call);
        boolean truncate = call.name().equals("TRUNCATE");
        boolean old = call.settings().isOlderOrMariaDb();
        if (number.kind() == Kind.DOUBLE) {
            return Expr.of(
                    signedZero(call, roundDouble(number, places, truncate)),
                    old ? Types.fixedDouble(Math.max(0, places)) : Types.DOUBLE,
                    call.anyNullable());
        } else if (number.kind() == Kind.INT) {
            String sql = places >= 0 ? number.sql() : toTens(Sql.cast(number, "HUGEINT"), -places, truncate);
            ColumnType type = Types.bigint(21, number.unsigned());
            return Expr.of(Sql.cast(sql, StoredForms.duckDbType(type)), type, call.anyNullable());
        }
        int scale = Math.max(0, old ? places : Math.min(places, number.scale()));
        ColumnType type = Types.decimal(
                number.precision() - number.scale() + scale + (truncate || places >= number.scale() ? 0 : 1), scale);
        String sql = places >= 0
                ? Sql.call(truncate ? "trunc" : "round", withRoom(number.precise()), scale)
                : toTens(Sql.cast(Sql.call("trunc", number.precise()), "HUGEINT"), -places, truncate);
        return Expr.of(Sql.cast(sql, StoredForms.duckDbType(type)), type, call.anyNullable());
    }

    private static int places(Call call) {
        if (call.size() == 1) {
            return 0;
        } else if (call.integer(1).constant() instanceof Value.Int places
                && places.value().abs().compareTo(BigInteger.valueOf(Types.MAX_SCALE)) <= 0) {
            return places.value().intValue();
        }
        throw call.refusal("to places that are not a constant from -30 to 30");
    }

    private static String toTens(String integer, int zeros, boolean truncate) {
        BigInteger unit = BigInteger.TEN.pow(zeros);
        String raised = truncate
                ? integer
                : Sql.let(integer, n -> "(" + n + " + sign(" + n + ") * " + unit.shiftRight(1) + ")");
        return "(" + raised + " // " + unit + " * " + unit + ")";
    }

    private static String roundDouble(Expr number, int places, boolean truncate) {
        UnaryOperator<String> whole = value -> truncate
                ? Sql.call("trunc", value)
                : Sql.let(
                        value,
                        x ->
                                "CASE WHEN abs(%1$s) >= %2$s OR %1$s = 0 THEN %1$s ELSE (abs(%1$s) + %2$s - %2$s) * sign(%1$s) END"
                                        .formatted(x, NO_FRACTION));
        String power = "1E" + Math.abs(places);
        if (places <= 0) {
            return places == 0
                    ? whole.apply(number.sql())
                    : Sql.infix(whole.apply(Sql.infix(number, "/", power)), "*", power);
        }
        return Sql.let(
                number,
                x -> Sql.when(
                        "isinf(" + x + " * " + power + ")",
                        x,
                        Sql.infix(whole.apply(Sql.infix(x, "*", power)), "/", power)));
    }

    static Expr format(Call call) {
        String locale = call.size() > 2 ? Sql.call("coalesce", Texts.of(call, 2).sql(0), "''") : "''";
        int places = Math.max(0, places(call));
        Expr number = operand(call);
        String text = number.kind() == Kind.DOUBLE
                ? Strings.toString(
                                Expr.of(
                                        signedZero(call, roundDouble(number, places, false)),
                                        Types.fixedDouble(places),
                                        true),
                                call.settings().collation())
                        .sql()
                : number.isWideDecimal() ? call.string(0).sql() : Sql.cast(number.precise(), "VARCHAR");
        return Texts.ascii(
                        call,
                        FORMAT.call(
                                text,
                                number.kind() == Kind.DOUBLE ? -1 : places,
                                locale,
                                call.settings().mariaDb()),
                        2 * number.length() + places + 2)
                .withText(Coercibility.LITERAL, call.size() == 2);
    }

    /** An unknown locale counts as English. */
    private static ServerLocale locale(String name, boolean mariaDb) {
        ServerLocale locale = ServerLocale.named(name);
        if (mariaDb && !name.isEmpty() && (locale == null || !locale.sameInMariaDb())) {
            throw QueryException.notSupported("FORMAT with this locale on MariaDB");
        }
        return locale == null ? ServerLocale.ENGLISH : locale;
    }
}
