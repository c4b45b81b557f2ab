package dev.sideduck.proxy.sql.function.number;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.util.List;

/** The mathematical functions. Outside its domain, a function gives NULL. */
public final class MathFunctions {

    public static final Family FAMILY = new Family(
            "Numbers",
            List.of(
                    SqlFunction.of("ABS", 1, 1, MathFunctions::absolute),
                    SqlFunction.of(
                            "SIGN",
                            1,
                            1,
                            call -> Expr.of(Sql.call("sign", call.real(0)), Types.bigint(2), call.anyNullable())),
                    SqlFunction.of("FLOOR", 1, 1, call -> Rounding.toWhole(call, "floor")),
                    SqlFunction.of("CEILING, CEIL", 1, 1, call -> Rounding.toWhole(call, "ceil")),
                    SqlFunction.of("ROUND", 1, 2, Rounding::round),
                    SqlFunction.of("TRUNCATE", 2, 2, Rounding::round),
                    SqlFunction.of("FORMAT", 2, 3, Rounding::format).limitedBy("The number of places is a constant."),
                    SqlFunction.of("FORMAT_BYTES, FORMAT_PICO_TIME", 1, 1, Units::format),
                    SqlFunction.of("SQRT", 1, 1, call -> real(within(call, 0, "sqrt", ">= 0"))),
                    SqlFunction.of("LN, LOG10", 1, 1, call -> real(within(call, 0, call.name(), "> 0"))),
                    SqlFunction.of(
                            "LOG",
                            1,
                            2,
                            call -> real(
                                    call.size() == 1
                                            ? within(call, 0, "ln", "> 0")
                                            : Sql.infix(
                                                    within(call, 1, "ln", "> 0"),
                                                    "/",
                                                    Sql.call("nullif", within(call, 0, "ln", "> 0"), 0)))),
                    SqlFunction.of(
                            "LOG2",
                            1,
                            1,
                            call -> call.settings().mariaDb()
                                    ? call.apply("LOG", Literals.integer(2), call.argument(0))
                                    : real(within(call, 0, "log2", "> 0"))),
                    SqlFunction.of("EXP", 1, 1, call -> real(Numbers.finite(Sql.call("exp", call.real(0))))),
                    SqlFunction.of("POWER, POW", 2, 2, MathFunctions::power),
                    SqlFunction.of("SIN, COS, TAN", 1, 1, call -> real(Sql.call(call.name(), call.real(0)))),
                    SqlFunction.of(
                            "COT",
                            1,
                            1,
                            call -> real(Sql.let(
                                    call.real(0), x -> Sql.unless(x + " = 0", "COT(0)", "(1 / tan(" + x + "))")))),
                    SqlFunction.of("ASIN, ACOS", 1, 1, call -> real(within(call, 0, call.name(), "BETWEEN -1 AND 1"))),
                    SqlFunction.of(
                            "ATAN, ATAN2",
                            1,
                            2,
                            call -> real(
                                    call.size() == 1
                                            ? Sql.call("atan", call.real(0))
                                            : Sql.call("atan2", call.real(0), call.real(1)))),
                    SqlFunction.of("DEGREES", 1, 1, call -> scaled(call, 180 / Math.PI)),
                    SqlFunction.of("RADIANS", 1, 1, call -> scaled(call, Math.PI / 180)),
                    SqlFunction.of("PI", 0, 0, call -> Expr.of("pi()", Types.fixedDouble(6), false)),
                    SqlFunction.of("RAND", 0, 1, MathFunctions::random).limitedBy("Without a seed.")),
            List.of(Rounding.FORMAT, Rounding.ROUND_EXACT, Rounding.ROUND_DOUBLE, Units.WRITE));

    private MathFunctions() {}

    private static Expr real(String sql) {
        return Expr.of(sql, Types.DOUBLE, true);
    }

    private static String within(Call call, int index, String function, String domain) {
        return Sql.call(function, Sql.let(call.real(index), x -> Sql.when(x + " " + domain, x)));
    }

    private static Expr absolute(Call call) {
        Expr number = call.argument(0).kind() == Kind.NULL ? call.operand(0) : Rounding.operand(call);
        return switch (number.kind()) {
            case INT ->
                Expr.of(
                        number.unsigned() ? number.sql() : Sql.call("abs", Sql.cast(number, "BIGINT")),
                        Types.bigint((int) number.length(), number.unsigned()),
                        number.nullable());
            case DECIMAL ->
                Decimals.held(
                        Sql.call("abs", number.precise()),
                        number.precise().scale(),
                        Types.decimal(number.precision(), number.scale()),
                        number.nullable());
            default ->
                Expr.of(
                        Sql.call("abs", number),
                        number.scale() < 0 ? Types.DOUBLE : Types.fixedDouble(number.scale()),
                        number.nullable());
        };
    }

    private static Expr power(Call call) {
        return real(Sql.let(
                Sql.call("pow", call.real(0), call.real(1)),
                result -> Sql.when(
                        "NOT isfinite(" + result + ")",
                        RuntimeErrors.raise(ErrorCode.OUT_OF_RANGE, "DOUBLE value is out of range in 'pow'"),
                        result)));
    }

    private static Expr scaled(Call call, double factor) {
        return real(Numbers.finite(Sql.infix(Sql.infix(call.real(0), "*", Literals.real(factor)), "+", "0E0")));
    }

    private static Expr random(Call call) {
        if (call.size() > 0) {
            throw call.refusal("with a seed");
        }
        call.volatiles().markRandom();
        return Expr.of("random()", Types.DOUBLE, false);
    }
}
