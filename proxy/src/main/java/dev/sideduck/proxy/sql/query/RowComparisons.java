package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Spells out comparisons of rows, such as {@code (a, b) > (1, 2)}, as comparisons of their parts. */
final class RowComparisons {
    private final ExpressionBinder expressions;

    RowComparisons(ExpressionBinder expressions) {
        this.expressions = expressions;
    }

    static boolean isRow(Node node) {
        return node instanceof Node.Call call && call.name().equals("ROW");
    }

    Expr bind(Node.Call call, Scope scope) {
        int width = call.arguments().get(0).children().size();
        List<Expr> parts = new ArrayList<>();
        for (Node operand : call.arguments()) {
            if (operand instanceof Node.Subquery || operand.children().stream().anyMatch(RowComparisons::isRow)) {
                throw QueryException.notSupported("comparing a row with a subquery or a nested row");
            } else if (!isRow(operand) || operand.children().size() != width) {
                throw ExpressionBinder.operandColumns(width);
            }
            parts.addAll(expressions.bind(operand.children(), scope));
        }
        boolean nullable = !call.name().equals("<=>") && parts.stream().anyMatch(Expr::nullable);
        return Expr.bool(
                Sql.share(parts, shared -> compare(call.name(), shared, width).sql()), nullable);
    }

    /** Takes the parts of all the rows, one row after another. */
    Expr compare(String operator, List<Expr> parts, int width) {
        return switch (operator) {
            case "=", "<=>" -> pairwise("AND", operator, parts, width, width);
            case "<>" -> pairwise("OR", operator, parts, width, width);
            case "IN" ->
                expressions.apply(
                        "OR",
                        IntStream.range(1, parts.size() / width)
                                .mapToObj(row -> pairwise("AND", "=", parts, width, row * width))
                                .toList());
            case "<", "<=", ">", ">=" -> ordered(operator, parts, width);
            default -> throw ExpressionBinder.operandColumns(1);
        };
    }

    private Expr pairwise(String junction, String operator, List<Expr> parts, int width, int offset) {
        return expressions.apply(
                junction,
                IntStream.range(0, width)
                        .mapToObj(i -> pair(operator, parts, i, offset))
                        .toList());
    }

    /** The first pair that differs decides, and a NULL before it makes the result NULL. */
    private Expr ordered(String operator, List<Expr> parts, int width) {
        List<Object> branches = new ArrayList<>();
        for (int i = 0; i < width - 1; i++) {
            branches.add(pair("=", parts, i, width).sql() + " IS NOT TRUE");
            branches.add(pair(operator, parts, i, width));
        }
        branches.add(pair(operator, parts, width - 1, width));
        return Expr.bool(Sql.when(branches.toArray()), true);
    }

    private Expr pair(String operator, List<Expr> parts, int index, int offset) {
        return expressions.apply(operator, List.of(parts.get(index), parts.get(offset + index)));
    }
}
