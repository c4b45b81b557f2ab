package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Spells out comparisons of rows, such as {@code (a, b) > (1, 2)}, as comparisons of their parts. */
final class RowComparisons {
    private static final Set<String> OPERATORS = Set.of("=", "<=>", "<>", "<", "<=", ">", ">=", "IN");

    private final ExpressionBinder expressions;
    private final ValueLists lists;

    RowComparisons(ExpressionBinder expressions, ValueLists lists) {
        this.expressions = expressions;
        this.lists = lists;
    }

    static boolean isRow(Node node) {
        return node instanceof Node.Call call && call.name().equals("ROW");
    }

    /** Whether it is a subquery that may give a row of several values. */
    static boolean selectsSeveral(Node node) {
        Query query = node instanceof Node.Subquery subquery ? subquery.query() : null;
        while (query != null && !(query instanceof Query.Select)) {
            query = query instanceof Query.SetOperation set
                    ? set.operands().get(0)
                    : query instanceof Query.Sorted sorted
                            ? sorted.query()
                            : query instanceof Query.With with ? with.query() : query.unlimited();
        }
        return query instanceof Query.Select select
                && (select.items().size() > 1 || select.items().get(0) instanceof Query.Star);
    }

    static boolean comparesRows(Node.Call call) {
        return !call.arguments().isEmpty()
                && (isRow(call.arguments().get(0))
                        || (OPERATORS.contains(call.name())
                                && call.arguments().get(0) instanceof Node.Subquery
                                && (isRow(call.arguments().get(1))
                                        || (call.arguments().get(1) instanceof Node.Subquery
                                                && selectsSeveral(
                                                        call.arguments().get(0))))));
    }

    Expr bind(Node.Call call, Scope scope) {
        Node shape = call.arguments().stream()
                .filter(RowComparisons::isRow)
                .findFirst()
                .orElse(call.arguments().get(0));
        List<List<Expr>> rows = new ArrayList<>();
        for (Node operand : call.arguments()) {
            List<Expr> parts = new ArrayList<>();
            flatten(operand, shape, scope, parts);
            if (!rows.isEmpty() && parts.size() != rows.get(0).size()) {
                throw ExpressionBinder.operandColumns(rows.get(0).size());
            } else if (call.name().equals("<=>") && operand instanceof Node.Subquery) {
                // MySQL's answer for a subquery without a row depends on the rows before.
                throw QueryException.notSupported("<=> between a row and a subquery");
            }
            rows.add(parts);
        }
        List<Expr> subjects = rows.get(0);
        if (call.name().equals("IN") && ValueLists.suits(subjects, rows.size() - 1)) {
            return lists.in(subjects, rows.subList(1, rows.size()));
        }
        List<Expr> parts = rows.stream().flatMap(List::stream).toList();
        if (call.name().equals("=") && parts.stream().allMatch(part -> part.isColumn() || part.constant() != null)) {
            return compare("=", parts, subjects.size());
        }
        boolean nullable = !call.name().equals("<=>") && parts.stream().anyMatch(Expr::nullable);
        return Expr.applied(
                "ROW " + call.name(),
                parts,
                values -> Expr.bool(
                        Sql.share(
                                values,
                                shared -> compare(call.name(), shared, subjects.size())
                                        .sql()),
                        nullable));
    }

    /** Rows within rows compare as their values do in one row, if all have the same shape. */
    private void flatten(Node operand, Node shape, Scope scope, List<Expr> parts) {
        if (operand instanceof Node.Subquery subquery && (isRow(shape) || selectsSeveral(shape))) {
            parts.addAll(expressions.columns(subquery, scope));
        } else if (isRow(operand) != isRow(shape)
                || (isRow(shape)
                        && operand.children().size() != shape.children().size())) {
            throw ExpressionBinder.operandColumns(
                    isRow(shape) ? shape.children().size() : 1);
        } else if (isRow(shape)) {
            for (int i = 0; i < shape.children().size(); i++) {
                flatten(operand.children().get(i), shape.children().get(i), scope, parts);
            }
        } else {
            parts.add(expressions.bind(operand, scope));
        }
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
