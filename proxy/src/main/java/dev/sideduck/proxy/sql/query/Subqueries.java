package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Translates subqueries that stand in expressions. */
final class Subqueries {
    private final QueryBinder queries;
    private final ExpressionBinder expressions;
    private final Settings settings;
    private final Progress progress;

    Subqueries(QueryBinder queries, ExpressionBinder expressions, Settings settings, Progress progress) {
        this.queries = queries;
        this.expressions = expressions;
        this.settings = settings;
        this.progress = progress;
    }

    Expr bind(Node node, Scope scope) {
        if (node instanceof Node.Exists exists) {
            return exists(exists.query(), scope);
        } else if (node instanceof Node.Quantified quantified) {
            return quantified(quantified, scope);
        }
        Node.Subquery subquery = (Node.Subquery) node;
        Rows rows = queries.bind(subquery.query(), scope);
        if (rows.fields().size() != 1) {
            throw QueryException.notSupported("a subquery of several columns in place of one value");
        }
        Expr value = rows.values().get(0);

        boolean bare = subquery.query() instanceof Query.Select select
                && rows.rest().isEmpty()
                && select.items().get(0) instanceof Query.Labelled item
                && !AggregateBinder.hasWindow(item.node());
        return bare
                ? value
                : Quirk.picked(
                        Types.asFunctionResult(value)
                                .carriedBy("(" + rows.select(Expr::carrier) + ")")
                                .withNullable(true),
                        settings);
    }

    /** Against a subquery, DuckDB drops decimals if no type of 38 digits holds both sides. */
    private static Function<Expr, String> atOneScale(Function<Expr, String> key, List<Expr> sides) {
        List<Expr> exact = sides.stream().map(Expr::precise).toList();
        int scale = Math.max(exact.get(0).scale(), exact.get(1).scale());
        boolean alike = scale <= 0 || exact.get(0).scale() == exact.get(1).scale();
        return alike || exact.stream().anyMatch(Expr::isWideDecimal)
                ? key
                : key.andThen(sql -> Sql.cast(sql, Decimals.widest(scale)));
    }

    /** DuckDB gives an uncorrelated EXISTS a LIMIT 1 that it may then drop, so it gets one that stays. */
    private Expr exists(Query query, Scope scope) {
        Predicate<String> correlated = progress.correlation();
        Rows rows = queries.bind(query, scope);
        String sql = rows.select(List.of("1"));
        if (!correlated.test(sql)) {
            sql = (rows.limited() ? rows.nested(progress.newAlias()) : rows)
                    .limit(1, 0)
                    .select(List.of("1"));
        }
        return Expr.bool("(EXISTS (" + sql + "))", false);
    }

    /** A comparison such as {@code (a, b) = (SELECT ...)}. */
    Expr compareRow(String operator, Node row, Node.Subquery subquery, Scope scope) {
        if (operator.equals("<=>")) {
            throw QueryException.notSupported("<=> between a row and a subquery");
        }
        List<Expr> left = expressions.bind(row.children(), scope);
        return Expr.bool(compared(operator, left, bind(subquery.query(), left.size(), scope)), true);
    }

    private Rows bind(Query query, int width, Scope scope) {
        Rows rows = queries.bind(query, scope);
        if (rows.fields().size() != width) {
            throw ExpressionBinder.operandColumns(width);
        }
        return rows;
    }

    /** The subquery that tells, for each of the rows, how {@code left} compares with it. */
    private String compared(String operator, List<Expr> left, Rows rows) {
        Rows plain = rows.nested(progress.newAlias());
        Expr test = new RowComparisons(expressions).compare(operator, Tables.concat(left, plain.values()), left.size());
        return "(" + plain.select(List.of(test.sql())) + ")";
    }

    private Expr quantified(Node.Quantified node, Scope scope) {
        List<Expr> left = expressions.bind(
                RowComparisons.isRow(node.left()) ? node.left().children() : List.of(node.left()), scope);
        Predicate<String> correlated = progress.correlation();
        Rows rows = bind(node.query(), left.size(), scope);
        boolean membership = node.operator().equals(node.all() ? "<>" : "=");
        boolean ordered = !node.operator().equals("=") && !node.operator().equals("<>");
        if (node.operator().equals("<=>") || (left.size() > 1 && !membership)) {
            throw QueryException.notSupported("this use of " + node.operator() + " with ANY or ALL");
        }
        boolean nullable = Tables.concat(left, rows.values()).stream().anyMatch(Expr::nullable);
        if (left.size() > 1 && correlated.test(rows.selectCarriers())) {
            // DuckDB has no correlated IN of several columns.
            return Expr.bool(Sql.infix("TRUE", node.all() ? "NOT IN" : "IN", compared("=", left, rows)), nullable);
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
            if (membership
                    && domain == Comparison.Domain.EXACT
                    && right.kind() == Kind.DECIMAL
                    && left.get(i).precise().scale() > right.scale()) {
                // Whether MySQL first rounds the left side to the subquery's type depends on its plan.
                throw QueryException.notSupported("IN with more decimals on its left than the subquery has");
            }
            Function<Expr, String> key = Comparison.keys(domain, List.of(left.get(i), right), ordered, settings);
            if (domain == Comparison.Domain.EXACT) {
                key = atOneScale(key, List.of(left.get(i), right));
            }
            leftKeys.add(key.apply(left.get(i)));
            rightKeys.add(key.apply(right));
        }
        String operator =
                membership ? (node.all() ? "NOT IN" : "IN") : node.operator() + (node.all() ? " ALL" : " ANY");
        String subject = left.size() == 1 ? leftKeys.get(0) : "(" + String.join(", ", leftKeys) + ")";
        return Expr.bool(Sql.infix(subject, operator, "(" + rows.select(rightKeys) + ")"), nullable);
    }
}
