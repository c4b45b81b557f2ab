package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.function.ArithmeticOperators;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Speeds up sums such as {@code SUM(price * quantity)}. By its type the product needs 128 bits, which cost DuckDB three
 * times as much as 64. So the rows for which 64 bits are enough, usually all, are summed apart from the others.
 */
final class SplitSums {
    private static final Set<String> OPERATORS = Set.of("+", "-", "*", "/");

    /** This leaves twelve digits before the point. Each row that overflows costs DuckDB an exception. */
    private static final int LARGEST_SCALE = 6;

    private final ExpressionBinder expressions;

    SplitSums(ExpressionBinder expressions) {
        this.expressions = expressions;
    }

    /** Values that add up to {@code whole} in each row, and of which at most one is not NULL. */
    List<Expr> parts(Node node, Expr whole, Scope rows, Grouping grouping) {
        if (whole.kind() == Kind.DECIMAL
                && whole.stored() == null
                && whole.scale() <= LARGEST_SCALE
                && whole.number() == null
                && isArithmetic(node)) {
            Expr narrow = build(node, rows, value -> value, ArithmeticOperators.IN_64_BITS);
            if (!narrow.sql().equals(whole.sql())
                    && !narrow.sql().contains("error(")
                    && !narrow.sql().contains("SELECT ")) {
                Expr quick =
                        grouping.input(whole.withSql(Sql.call("TRY", narrow)).withNullable(true));
                return List.of(
                        quick, quick.withSql(Sql.when(quick.sql() + " IS NULL", build(node, rows, grouping::input))));
            }
        }
        return List.of(grouping.input(whole));
    }

    private static boolean isArithmetic(Node node) {
        return node instanceof Node.Call call
                ? OPERATORS.contains(call.name()) && call.arguments().stream().allMatch(SplitSums::isArithmetic)
                : node instanceof Node.Name || node instanceof Node.Literal;
    }

    private Expr build(Node node, Scope rows, UnaryOperator<Expr> leaf, String... words) {
        if (node instanceof Node.Call call) {
            return expressions.apply(
                    call.name(),
                    call.arguments().stream()
                            .map(part -> build(part, rows, leaf, words))
                            .toList(),
                    words);
        }
        return leaf.apply(expressions.bind(node, rows));
    }
}
