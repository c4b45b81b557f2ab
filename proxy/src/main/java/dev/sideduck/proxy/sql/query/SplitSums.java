package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.function.ArithmeticOperators;
import java.util.List;
import java.util.Set;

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
    List<Expr> parts(Expr whole, GroupedRows groups) {
        if (whole.kind() == Kind.DECIMAL
                && whole.scale() <= LARGEST_SCALE
                && whole.number() == null
                && isArithmetic(whole)) {
            Expr narrow = in64Bits(whole);
            if (!narrow.sql().equals(whole.sql())) {
                Expr quick = groups.input(whole.withSql(Sql.call("TRY", narrow)).withNullable(true));
                Expr wide = whole.rewrite(value -> value.isColumn() ? groups.input(value) : null);
                return List.of(quick, quick.withSql(Sql.when(quick.sql() + " IS NULL", wide)));
            }
        }
        return List.of(groups.input(whole));
    }

    /** Nothing but an overflow may fail in it, since TRY would hide the failure. */
    private static boolean isArithmetic(Expr value) {
        if ((value.kind() != Kind.INT && value.kind() != Kind.DECIMAL)
                || value.precise().stored() != null
                || value.stored() != null
                || !value.quirks().isEmpty()) {
            return false;
        }
        return value.calls(OPERATORS)
                ? value.term().arguments().stream().allMatch(SplitSums::isArithmetic)
                : value.isColumn() || value.constant() != null;
    }

    private Expr in64Bits(Expr value) {
        return value.term() instanceof Term.Application call && value.calls(OPERATORS)
                ? expressions.apply(
                        call.name(),
                        call.arguments().stream().map(this::in64Bits).toList(),
                        ArithmeticOperators.IN_64_BITS)
                : value;
    }
}
