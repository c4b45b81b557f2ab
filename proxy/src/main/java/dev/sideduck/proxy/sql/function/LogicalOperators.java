package dev.sideduck.proxy.sql.function;

import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import java.util.List;
import java.util.stream.Collectors;

/** Truth values and tests for them. */
public final class LogicalOperators {
    public static final Family FAMILY = new Family(
            "Logic",
            List.of(
                    SqlFunction.of(
                            "TRUE, FALSE",
                            0,
                            0,
                            call -> Literals.bool(call.name().equals("TRUE"))),
                    SqlFunction.of("AND, OR", 1, MANY, LogicalOperators::junction),
                    SqlFunction.of(
                            "XOR",
                            2,
                            2,
                            call -> Expr.bool(Sql.infix(call.bool(0), "<>", call.bool(1)), call.anyNullable())),
                    SqlFunction.of(
                            "NOT",
                            1,
                            1,
                            call -> Expr.bool("(NOT " + call.bool(0).sql() + ")", call.anyNullable())),
                    SqlFunction.of(
                            "IS TRUE, IS FALSE",
                            1,
                            1,
                            call -> Expr.bool("(" + call.bool(0).sql() + " " + call.name() + ")", false)),
                    SqlFunction.of(
                            "IS NULL, ISNULL",
                            1,
                            1,
                            call -> Expr.bool(Sql.infix(call.argument(0).carrier(), "IS", "NULL"), false))),
            List.of());

    private LogicalOperators() {}

    private static Expr junction(Call call) {
        String sql = call.arguments().stream()
                .map(operand -> Numbers.toBool(operand).sql())
                .collect(Collectors.joining(" " + call.name() + " ", "(", ")"));
        return Expr.bool(sql, call.anyNullable());
    }
}
