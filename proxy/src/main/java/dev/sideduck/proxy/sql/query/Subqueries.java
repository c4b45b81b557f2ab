package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Translates subqueries that stand in expressions. */
final class Subqueries {
    private final QueryBinder queries;
    private final ExpressionBinder expressions;
    private final Settings settings;

    Subqueries(QueryBinder queries, ExpressionBinder expressions, Settings settings) {
        this.queries = queries;
        this.expressions = expressions;
        this.settings = settings;
    }

    Expr bind(Node node, Scope scope) {
        if (node instanceof Node.Exists exists) {
            return Expr.bool("(EXISTS (" + queries.bind(exists.query(), scope).select(List.of("1")) + "))", false);
        } else if (node instanceof Node.Quantified quantified) {
            return quantified(quantified, scope);
        }
        Rows rows = queries.bind(((Node.Subquery) node).query(), scope);
        if (rows.fields().size() != 1) {
            throw QueryException.notSupported("a subquery of several columns in place of one value");
        }
        Expr value = rows.values().get(0);
        Expr plain =
                value.kind() == Kind.TEXT ? value.withType(Types.string(value.length(), value.collation())) : value;
        return plain.carriedBy("(" + rows.select(Expr::carrier) + ")").withNullable(true);
    }

    private Expr quantified(Node.Quantified node, Scope scope) {
        List<Expr> left = expressions.bind(
                RowComparisons.isRow(node.left()) ? node.left().children() : List.of(node.left()), scope);
        Rows rows = queries.bind(node.query(), scope);
        if (rows.fields().size() != left.size()) {
            throw ExpressionBinder.operandColumns(left.size());
        }
        boolean membership = node.operator().equals(node.all() ? "<>" : "=");
        boolean ordered = !node.operator().equals("=") && !node.operator().equals("<>");
        if (node.operator().equals("<=>") || (left.size() > 1 && !membership)) {
            throw QueryException.notSupported("this use of " + node.operator() + " with ANY or ALL");
        }
        List<String> leftKeys = new ArrayList<>();
        List<String> rightKeys = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            Expr right = rows.fields().get(i).value();
            Comparison.Domain domain = Comparison.domain(left.get(i), right);
            if (ordered && left.get(i).kind().isNumber() != right.kind().isNumber()) {
                // MySQL compares with the subquery's MIN or MAX, which it finds in the subquery's own type.
                throw QueryException.notSupported("ANY or ALL between numbers and other values");
            }
            Function<Expr, String> key = Comparison.keys(domain, List.of(left.get(i), right), ordered, settings);
            leftKeys.add(key.apply(left.get(i)));
            rightKeys.add(key.apply(right));
        }
        String operator =
                membership ? (node.all() ? "NOT IN" : "IN") : node.operator() + (node.all() ? " ALL" : " ANY");
        String subject = left.size() == 1 ? leftKeys.get(0) : "(" + String.join(", ", leftKeys) + ")";
        boolean nullable = Tables.concat(left, rows.values()).stream().anyMatch(Expr::nullable);
        return Expr.bool(Sql.infix(subject, operator, "(" + rows.select(rightKeys) + ")"), nullable);
    }
}
