package dev.sideduck.proxy.sql.function;

import static dev.sideduck.mysql.schema.ColumnType.UNSPECIFIED;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Quotients;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.expr.WideDecimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** Arithmetic. Two integers give a BIGINT, any double or text gives a DOUBLE, and the rest is exact DECIMAL. */
public final class ArithmeticOperators {
    /** The word that asks for decimals to be calculated in 64 bits, failing where that is too few. */
    public static final String IN_64_BITS = "IN_64_BITS";

    private static final JavaFunction WHOLE_QUOTIENT =
            JavaFunction.of("div", VARCHAR, List.of(VARCHAR, VARCHAR), in -> {
                BigDecimal divisor = new BigDecimal(in.text(1));
                return divisor.signum() == 0
                        ? null
                        : new BigDecimal(in.text(0))
                                .divideToIntegralValue(divisor)
                                .toBigInteger()
                                .toString();
            });

    public static final Family FAMILY = new Family(
            "Arithmetic",
            List.of(
                    SqlFunction.of("+, *", 2, 2, ArithmeticOperators::binary)
                            .limitedBy(
                                    "A decimal result must fit into 38 digits, unless an operand is declared with more."),
                    SqlFunction.of("-", 1, 2, call -> call.size() == 1 ? negate(call) : binary(call)),
                    SqlFunction.of("/", 2, 2, ArithmeticOperators::divide),
                    SqlFunction.of("MOD", 2, 2, call -> binary(checkDivisible(call))),
                    SqlFunction.of("DIV", 2, 2, ArithmeticOperators::wholeQuotient)),
            List.of(WHOLE_QUOTIENT));

    private ArithmeticOperators() {}

    private static Expr binary(Call call) {
        Expr left = call.operand(0);
        Expr right = call.operand(1);
        String operator = call.name().equals("MOD") ? "%" : call.name();
        boolean nullable = call.anyNullable() || operator.equals("%");
        if (left.kind() == Kind.DOUBLE || right.kind() == Kind.DOUBLE) {
            String sql = Sql.infix(Numbers.toDouble(left), operator, Numbers.toDouble(right));
            return Expr.of(operator.equals("%") ? sql : Numbers.finite(sql), doubleType(left, right, 0), nullable);
        }
        int scale = scale(operator, left, right);
        int precision = operator.equals("*")
                ? left.precision() + right.precision()
                : Math.max(left.precision() - left.scale(), right.precision() - right.scale())
                        + scale
                        + (operator.equals("%") ? 0 : 1);
        if (left.kind() == Kind.INT && right.kind() == Kind.INT) {
            boolean signedDifference =
                    operator.equals("-") && call.settings().sqlMode().has("NO_UNSIGNED_SUBTRACTION");
            boolean unsigned = !signedDifference && (left.unsigned() || (right.unsigned() && !operator.equals("%")));
            return integers(left, operator, right, precision, unsigned).withNullable(nullable);
        }
        int held = scale(operator, left.precise(), right.precise());
        if (left.precise().isWideDecimal() || right.precise().isWideDecimal()) {
            return WideDecimals.calculate(
                            left.precise(), operator, right.precise(), held, Types.decimal(precision, scale))
                    .withNullable(nullable);
        }
        Decimals.widest(held);
        boolean narrow = call.words().contains(IN_64_BITS);
        boolean widen = !narrow
                && operator.equals("*")
                && left.precise().precision() + right.precise().precision() > Decimals.NARROW;
        String sql =
                Sql.infix(decimal(left.precise(), widen, narrow), operator, decimal(right.precise(), false, narrow));
        if (operator.equals("%")) {
            // DuckDB turns to doubles if it finds no decimal type that holds both operands.
            String both = StoredForms.duckDbType(new ColumnType.Decimal(precision - scale + held, held, false, false));
            sql = Sql.infix(Sql.cast(left.precise(), both), operator, Sql.cast(right.precise(), both));
        }
        return Decimals.held(sql, held, Types.decimal(precision, scale), nullable);
    }

    private static int scale(String operator, Expr left, Expr right) {
        return operator.equals("*") ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
    }

    private static String decimal(Expr number, boolean widen, boolean narrow) {
        if (widen) {
            return Sql.cast(number, Decimals.widest(number.scale()));
        } else if (number.kind() == Kind.DECIMAL) {
            return number.sql();
        }
        int digits = narrow ? Math.min(number.precision(), Decimals.NARROW) : number.precision();
        return Sql.cast(number, digits <= Decimals.NARROW ? "DECIMAL(" + digits + ",0)" : Decimals.widest(0));
    }

    private static Expr integers(Expr left, String operator, Expr right, int precision, boolean unsigned) {
        boolean huge = precision > Decimals.NARROW && (left.unsigned() || right.unsigned());
        String room = huge ? "HUGEINT" : "BIGINT";
        String sql = Sql.infix(Sql.cast(left, room), operator, Sql.cast(right, room));
        ColumnType type = Types.bigint(Math.min(precision, Types.MAX_PRECISION) + (unsigned ? 0 : 1), unsigned);
        return Expr.of(unsigned ? Sql.cast(sql, "UBIGINT") : huge ? Sql.cast(sql, "BIGINT") : sql, type, true);
    }

    /** The result shows a fixed number of decimals if both operands do. */
    private static ColumnType doubleType(Expr left, Expr right, int moreDecimals) {
        int scale = Math.max(left.scale(), right.scale()) + moreDecimals;
        return left.scale() == UNSPECIFIED || right.scale() == UNSPECIFIED || scale > Types.MAX_SCALE
                ? Types.DOUBLE
                : Types.fixedDouble(scale);
    }

    private static Call checkDivisible(Call call) {
        if (call.arguments().stream().anyMatch(value -> value.kind().isTemporal() && value.scale() > 0)) {
            throw call.refusal("of a time with a fraction of a second");
        }
        return call;
    }

    private static Expr divide(Call call) {
        Expr left = call.operand(0);
        Expr right = call.operand(1);
        checkDivisible(call);
        int increment = call.settings().divPrecisionIncrement();
        if (left.kind() == Kind.DOUBLE || right.kind() == Kind.DOUBLE) {
            String sql = Numbers.finite(Sql.infix(Numbers.toDouble(left), "/", Numbers.toDouble(right)));
            return Expr.of(sql, doubleType(left, right, increment), true);
        }
        ColumnType type = Types.decimal(left.precision() + right.scale() + increment, left.scale() + increment);
        Expr quotient =
                Quotients.divide(left, right, type, increment, call.words().contains(IN_64_BITS));
        return call.settings().roundsQuotients() ? quotient.settled() : quotient;
    }

    private static Expr wholeQuotient(Call call) {
        call.arguments()
                .forEach(value -> Quirk.MATCHED_TEXT.refuseIn(value, "DIV of the result of a regular expression"));
        Expr left = call.number(0).precise();
        Expr right = call.number(1).precise();
        boolean unsigned = left.unsigned() || right.unsigned();
        if (left.kind() == Kind.INT && right.kind() == Kind.INT) {
            return integers(left, "//", right, Math.max(left.precision(), right.precision()), unsigned);
        }
        String quotient;
        if (left.kind() == Kind.DOUBLE
                || right.kind() == Kind.DOUBLE
                || left.precision() > Decimals.NARROW + 4
                || right.precision() > Decimals.NARROW + 4
                || left.scale() + right.scale() > 12) {
            quotient = WHOLE_QUOTIENT.call(Sql.cast(left, "VARCHAR"), Sql.cast(right, "VARCHAR"));
        } else if (right.kind() == Kind.INT && left.precision() - left.scale() <= Decimals.NARROW) {
            quotient = Sql.infix(Sql.cast(Sql.call("trunc", left), "BIGINT"), "//", right);
        } else {
            quotient = Quotients.cutAt(0, left, right, false);
        }
        return Expr.of(Sql.cast(quotient, unsigned ? "UBIGINT" : "BIGINT"), Types.bigint(21, unsigned), true);
    }

    private static Expr negate(Call call) {
        if (call.argument(0).kind().isTemporal()) {
            throw call.refusal("before a date or a time");
        }
        boolean mariaDb = call.settings().mariaDb();
        Expr number = call.argument(0).kind() == Kind.BYTES ? call.real(0) : call.operand(0);
        if (number.constant() instanceof Value.Int integer) {
            BigInteger negated = integer.value().negate();
            return (integer.value().signum() < 0 && !mariaDb) || negated.bitLength() >= Long.SIZE
                    ? Literals.decimal(new BigDecimal(negated))
                    : Literals.integer(negated, false);
        } else if (number.constant() instanceof Value.Decimal decimal) {
            return Literals.decimal(decimal.value().negate());
        } else if (number.constant() instanceof Value.Real real) {
            return Literals.real(-real.value());
        } else if (number.precise().isWideDecimal()) {
            return WideDecimals.calculate(
                    Literals.integer(0), "-", number.precise(), number.precise().scale(), number.type());
        }
        return switch (number.kind()) {
            case INT ->
                Expr.of(
                        "(-" + Sql.cast(number, "BIGINT") + ")",
                        Types.bigint(number.precision() + 1),
                        number.nullable());
            case DOUBLE ->
                Expr.of(
                        (mariaDb ? "(0E0 - " : "(- ") + number.sql() + ")",
                        doubleType(number, number, 0),
                        number.nullable());
            default ->
                Decimals.held(
                        "(- " + number.precise().sql() + ")",
                        number.precise().scale(),
                        Types.decimal(number.precision(), number.scale()),
                        number.nullable());
        };
    }
}
