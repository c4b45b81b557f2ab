package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Aggregates;
import dev.sideduck.proxy.sql.function.GroupConcat;
import dev.sideduck.proxy.sql.function.WindowFunctions;
import dev.sideduck.proxy.sql.function.json.JsonWriting;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.query.Scope.Clause;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Places aggregates in their SELECT's groups, or over their windows. */
final class AggregateBinder {
    private final ExpressionBinder expressions;
    private final Settings settings;
    private final Windows windows;

    AggregateBinder(ExpressionBinder expressions, Settings settings) {
        this.expressions = expressions;
        this.settings = settings;
        windows = new Windows(expressions);
    }

    static boolean hasAggregate(Node node) {
        return contains(node, part -> part instanceof Node.Aggregate aggregate && aggregate.over() == null);
    }

    static boolean hasWindow(Node node) {
        return contains(node, part -> part instanceof Node.Aggregate aggregate && aggregate.over() != null);
    }

    private static boolean contains(Node node, Predicate<Node> test) {
        Deque<Node> open = new ArrayDeque<>(List.of(node));
        while (!open.isEmpty()) {
            Node next = open.pop();
            if (test.test(next)) {
                return true;
            }
            open.addAll(next.children());
        }
        return false;
    }

    static QueryException misplaced() {
        return new QueryException(ErrorCode.MISPLACED_AGGREGATE, "Invalid use of group function");
    }

    Expr bind(Node.Aggregate node, Scope scope) {
        Expr result = place(node, scope);
        return node.over() == null ? result : Quirk.unclamped(result, result);
    }

    private Expr place(Node.Aggregate node, Scope scope) {
        if (node.over() != null) {
            if (node.distinct() || node.name().equals("GROUP_CONCAT")) {
                throw QueryException.notSupported("DISTINCT or GROUP_CONCAT over a window");
            }
            String over = windows.over(node.over(), scope);
            List<Expr> arguments = expressions.bind(node.arguments(), scope).stream()
                    .map(AggregateBinder::buffered)
                    .toList();
            return WindowFunctions.NAMES.contains(node.name())
                    ? WindowFunctions.apply(node.name(), arguments, over, settings)
                    : aggregate(node, arguments, call -> call + over, true);
        }
        Scope rows = scope.in(scope.clause().seesAliases() ? Clause.ARGUMENT : Clause.SELECT, null);
        if (contains(node, Node.Name.class::isInstance) && !reads(node, rows)) {
            // The aggregate belongs to the query whose columns it reads.
            for (Scope outer = scope.outer(); outer != null; outer = outer.outer()) {
                if (reads(node, outer) && outer.grouping() == null) {
                    throw QueryException.notSupported(
                            "an aggregate of the columns of an outer query that has no other");
                } else if (reads(node, outer)) {
                    return bind(node, outer);
                }
            }
        }
        Grouping grouping = scope.grouping();
        if (grouping == null) {
            throw misplaced();
        }
        boolean streamed = grouping.isRollup()
                || grouping.keys().stream().allMatch(key -> key.value().constant() != null);
        if ((node.distinct() || node.name().equals("GROUP_CONCAT"))
                && grouping.keys().stream().anyMatch(key -> key.value().shown() != null)) {
            // MySQL then sorts the rows instead of storing the keys, and may show each with its branch's scale.
            throw QueryException.notSupported("DISTINCT or GROUP_CONCAT in groups by a CASE of several scales");
        }
        if ((node.name().equals("SUM") || node.name().equals("AVG"))
                && !node.distinct()
                && node.arguments().size() == 1) {
            Aggregates sums = new Aggregates(grouping::column, false, streamed, settings);
            Node argument = node.arguments().get(0);
            Expr whole = sums.summand(
                    expressions.arguments(node.name(), node.arguments(), rows).get(0));
            return sums.ofParts(node.name(), new SplitSums(expressions).parts(argument, whole, rows, grouping));
        }
        List<Expr> arguments = expressions.bind(node.arguments(), rows).stream()
                .map(grouping::input)
                .toList();
        if (node.name().equals("GROUP_CONCAT")) {
            return GroupConcat.apply(
                    arguments,
                    node.distinct(),
                    order(node, arguments, entry -> grouping.input(expressions.bind(entry, rows))),
                    node.separator(),
                    grouping::column,
                    settings);
        }
        return aggregate(node, arguments, grouping::column, streamed);
    }

    private static boolean reads(Node node, Scope place) {
        Scope scope = place.in(place.clause().seesAliases() ? Clause.ARGUMENT : Clause.SELECT, null);
        return contains(
                node,
                part -> part instanceof Node.Name name && (scope.column(name) != null || scope.alias(name) != null));
    }

    /** A value as it comes back from the temporary table in which MySQL keeps a window's rows. */
    private static Expr buffered(Expr value) {
        if (value.type() instanceof ColumnType.Year) {
            return value.withType(new ColumnType.Int(2, true, false, 4));
        }
        return value.kind() == Kind.NULL
                ? value.withConstant(null)
                : value.possibleDatesOnly().withType(Types.withoutZerofill(value.type()));
    }

    private Expr aggregate(Node.Aggregate node, List<Expr> arguments, UnaryOperator<String> place, boolean streamed) {
        if (node.name().startsWith("JSON_")) {
            return json(node, arguments, place);
        }
        return new Aggregates(place, node.distinct(), streamed, settings).apply(node.name(), arguments);
    }

    /** Each row gives a document of one member, and their contents are joined. */
    private Expr json(Node.Aggregate node, List<Expr> arguments, UnaryOperator<String> place) {
        boolean array = node.name().equals("JSON_ARRAYAGG");
        if (node.distinct() || arguments.size() != (array ? 1 : 2)) {
            throw QueryException.notSupported("this use of " + node.name());
        }
        Expr single = expressions.apply(array ? "JSON_ARRAY" : "JSON_OBJECT", arguments);
        String members = place.apply("string_agg(array_slice(CAST(" + single.sql() + " AS VARCHAR), 2, -2), ', ')");
        Expr joined = single.withSql(array ? "('[' || " + members + " || ']')" : "('{' || " + members + " || '}')")
                .withNullable(true);
        return array ? joined : JsonWriting.ordered(joined);
    }

    private List<String> order(Node.Aggregate node, List<Expr> arguments, Function<Node, Expr> binder) {
        List<String> keys = new ArrayList<>();
        for (Query.Order entry : node.order()) {
            Integer position = entry.position();
            if (position != null && (position < 1 || position > arguments.size())) {
                throw SelectList.unknownColumn(position.toString(), Clause.ORDER);
            }
            Expr value = position == null ? binder.apply(entry.node()) : arguments.get(position - 1);
            if (value.constant() == null && value.kind() != Kind.NULL) {
                keys.add(Keys.order(value) + (entry.descending() ? " DESC" : ""));
            }
        }
        return keys;
    }
}
