package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Translates subqueries that stand in expressions. */
final class Subqueries {
    private static final String FINER = "IN with a value that equals one of the subquery only when it is rounded";

    private final QueryBinder queries;
    private final ExpressionBinder expressions;
    private final RowComparisons comparisons;
    private final Settings settings;
    private final Progress progress;

    Subqueries(
            QueryBinder queries,
            ExpressionBinder expressions,
            RowComparisons comparisons,
            Settings settings,
            Progress progress) {
        this.comparisons = comparisons;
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
        Supplier<Set<ColumnRef>> outer = progress.outerColumns();
        QueryBlock rows = queries.bind(subquery.query(), scope);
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
                                settings)
                        .withTerm(reading(outer.get(), List.of()));
    }

    /** The node of a subquery that reads these columns, and is compared with these values. */
    static Term reading(Set<ColumnRef> outer, List<Expr> compared) {
        Set<ColumnRef> all = new HashSet<>(outer);
        compared.forEach(value -> all.addAll(value.columns()));
        return new Term.Subselect(all);
    }

    /** As {@link Comparison#keys}. Against a subquery, DuckDB drops decimals if no type of 38 digits holds both sides. */
    static Function<Expr, String> joinKeys(
            Comparison.Domain domain, List<Expr> sides, boolean ordered, Settings settings) {
        Function<Expr, String> key = Comparison.keys(domain, sides, ordered, settings);
        List<Expr> exact = sides.stream().map(Expr::precise).toList();
        int scale = exact.stream().mapToInt(Expr::scale).max().orElseThrow();
        boolean alike = scale <= 0 || exact.stream().allMatch(side -> side.scale() == scale);
        return domain != Comparison.Domain.EXACT || alike || exact.stream().anyMatch(Expr::isWideDecimal)
                ? key
                : key.andThen(sql -> Sql.cast(sql, Decimals.widest(scale)));
    }

    /** DuckDB gives an uncorrelated EXISTS a LIMIT 1 that it may then drop, so it gets one that stays. */
    private Expr exists(Query query, Scope scope) {
        Supplier<Set<ColumnRef>> outer = progress.outerColumns();
        QueryBlock rows = queries.bind(query, scope);
        if (outer.get().isEmpty()) {
            rows = (rows.limited() ? rows.nested(progress.newAlias()) : rows)
                    .withOrder(RowOrder.NONE)
                    .limit(new QueryBlock.Page(1, 0));
        }
        return Expr.bool("(EXISTS (" + rows.select(List.of("1")) + "))", false)
                .withTerm(reading(outer.get(), List.of()));
    }

    /** Each column of a subquery's only row. Without a row, they are NULL. */
    List<Expr> columns(Node.Subquery subquery, Scope scope) {
        Supplier<Set<ColumnRef>> outer = progress.outerColumns();
        QueryBlock rows = queries.bind(subquery.query(), scope);
        return rows.values().stream()
                .map(value -> value.carriedBy("(" + rows.select(List.of(value.carrier())) + ")")
                        .withNullable(true)
                        .withTerm(reading(outer.get(), List.of())))
                .toList();
    }

    private QueryBlock bind(Query query, int width, Scope scope) {
        QueryBlock rows = queries.bind(query, scope);
        if (rows.fields().size() != width) {
            throw ExpressionBinder.operandColumns(width);
        }
        return rows;
    }

    /** The subquery that tells, for each of the rows, how {@code left} compares with it. */
    private String compared(String operator, List<Expr> left, QueryBlock rows) {
        QueryBlock plain = rows.nested(progress.newAlias());
        Expr test = comparisons.compare(operator, BoundFrom.concat(left, plain.values()), left.size());
        return "(" + plain.select(List.of(test.sql())) + ")";
    }

    private Expr quantified(Node.Quantified node, Scope scope) {
        List<Expr> left = RowComparisons.selectsSeveral(node.left())
                ? columns((Node.Subquery) node.left(), scope)
                : expressions.bind(
                        RowComparisons.isRow(node.left()) ? node.left().children() : List.of(node.left()), scope);
        Supplier<Set<ColumnRef>> outer = progress.outerColumns();
        QueryBlock rows = bind(node.query(), left.size(), scope);
        boolean membership = node.operator().equals(node.all() ? "<>" : "=");
        boolean ordered = !node.operator().equals("=") && !node.operator().equals("<>");
        if (node.operator().equals("<=>") || (left.size() > 1 && !membership)) {
            throw QueryException.notSupported("this use of " + node.operator() + " with ANY or ALL");
        }
        boolean nullable = BoundFrom.concat(left, rows.values()).stream().anyMatch(Expr::nullable);
        if (left.size() > 1 && !outer.get().isEmpty()) {
            // DuckDB has no correlated IN of several columns.
            return Expr.bool(Sql.infix("TRUE", node.all() ? "NOT IN" : "IN", compared("=", left, rows)), nullable)
                    .withTerm(reading(outer.get(), left));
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
            boolean finer = membership
                    && domain == Comparison.Domain.EXACT
                    && right.kind() == Kind.DECIMAL
                    && left.get(i).precise().scale() > right.scale();
            if (finer
                    && (left.size() > 1
                            || left.get(i).precise().isWideDecimal()
                            || left.get(i).isVolatile())) {
                throw QueryException.notSupported(FINER);
            }
            Function<Expr, String> key = joinKeys(domain, List.of(left.get(i), right), ordered, settings);
            String own = key.apply(left.get(i));
            if (finer) {
                // Whether MySQL first rounds the left side to the subquery's type depends on its plan.
                String rounded = Sql.cast(
                        Sql.call("round", own, right.scale()),
                        Decimals.widest(left.get(i).precise().scale()));
                String others = "(" + rows.select(List.of(key.apply(right))) + ")";
                own = Sql.unless(own + " <> " + rounded + " AND " + Sql.infix(rounded, "IN", others), FINER, own);
            }
            leftKeys.add(own);
            rightKeys.add(key.apply(right));
        }
        String operator =
                membership ? (node.all() ? "NOT IN" : "IN") : node.operator() + (node.all() ? " ALL" : " ANY");
        String subject = left.size() == 1 ? leftKeys.get(0) : "(" + String.join(", ", leftKeys) + ")";
        return Expr.bool(Sql.infix(subject, operator, "(" + rows.select(rightKeys) + ")"), nullable)
                .withTerm(reading(outer.get(), left));
    }
}
