package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.AggregateCall;
import dev.sideduck.proxy.sql.function.AggregatedRows;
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
import org.jspecify.annotations.Nullable;

/** Places aggregates in their SELECT's groups, or over their windows. */
final class AggregateBinder {
    private final ExpressionBinder expressions;
    private final Settings settings;
    private final Progress progress;
    private final Windows windows;

    /** Thrown when an aggregate in a subquery turns out to belong to a SELECT that was taken for ungrouped. */
    static final class GroupingNeeded extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final transient BoundFrom tables;
        private final transient List<Query.Labelled> items;

        GroupingNeeded(Scope scope) {
            super(null, null, false, false);
            tables = scope.tables();
            items = scope.selectList().items();
        }

        boolean concerns(Scope scope) {
            return scope.tables().equals(tables) && scope.selectList().items().equals(items);
        }
    }

    AggregateBinder(ExpressionBinder expressions, Settings settings, Progress progress) {
        this.progress = progress;
        this.expressions = expressions;
        this.settings = settings;
        windows = new Windows(expressions);
    }

    static boolean hasAggregate(Node node) {
        return contains(node, part -> part instanceof Node.Aggregate aggregate && aggregate.over() == null);
    }

    /** Whether there is an aggregate that is not about the columns of outer queries alone. */
    static boolean hasOwnAggregate(Node node, Scope scope) {
        return contains(
                node,
                part -> part instanceof Node.Aggregate aggregate
                        && aggregate.over() == null
                        && (!contains(part, Node.Name.class::isInstance) || reads(part, scope)));
    }

    static boolean hasWindow(Node node) {
        return contains(node, part -> part instanceof Node.Aggregate aggregate && aggregate.over() != null);
    }

    static boolean contains(Node node, Predicate<Node> test) {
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
        if (node.over() != null) {
            return overWindow(node, node.over(), scope);
        }
        Scope owner = owner(node, scope);
        Grouping grouping = owner.grouping();
        if (grouping == null) {
            throw owner.admitsAggregates() ? new GroupingNeeded(owner) : misplaced();
        }
        Expr result = ofGroups(
                node, owner.in(owner.clause().seesAliases() ? Clause.ARGUMENT : Clause.SELECT, null), grouping);
        return progress.read(result.withTerm(
                new Term.Aggregation(node.name(), List.of(grouping.rows().anyColumn()))));
    }

    /** An aggregate belongs to the query whose columns it reads, or else to the nearest one that can have it. */
    private static Scope owner(Node.Aggregate node, Scope scope) {
        boolean named = contains(node, Node.Name.class::isInstance);
        if (named ? reads(node, scope) : scope.admitsAggregates()) {
            return scope;
        }
        Scope owner = scope;
        for (Scope outer = scope.outer(); outer != null; outer = outer.outer()) {
            owner = outer.admitsAggregates() ? outer : owner;
            if (named && reads(node, outer)) {
                return owner;
            }
        }
        return named ? scope : owner;
    }

    private Expr overWindow(Node.Aggregate node, Query.Window window, Scope scope) {
        if (node.distinct() || node.name().equals("GROUP_CONCAT")) {
            throw QueryException.notSupported("DISTINCT or GROUP_CONCAT over a window");
        }
        String over = windows.over(node.name(), window, scope);
        List<Expr> arguments = expressions.bind(node.arguments(), scope).stream()
                .map(AggregateBinder::buffered)
                .toList();
        Expr result = WindowFunctions.NAMES.contains(node.name())
                ? WindowFunctions.apply(node.name(), arguments, over, settings)
                : aggregate(node, arguments, new Frame(over), true, "");
        return Quirk.unclamped(result, result).withTerm(new Term.Aggregation(node.name(), arguments));
    }

    private record Frame(String over) implements AggregatedRows {
        @Override
        public String result(AggregateCall call) {
            return call.sql() + over;
        }

        @Override
        public @Nullable String position() {
            return null;
        }

        @Override
        public boolean arriveInOrder() {
            return true;
        }
    }

    private Expr ofGroups(Node.Aggregate node, Scope rows, Grouping grouping) {
        GroupedRows groups = grouping.rows();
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
            Aggregates sums = new Aggregates(groups, false, streamed, settings);

            Expr value =
                    expressions.arguments(node.name(), node.arguments(), rows).get(0);
            Expr whole = value.kind() == Kind.BOOL
                    ? Expr.applied("summand", List.of(value), values -> sums.summand(values.get(0)))
                    : sums.summand(value);
            return sums.ofParts(node.name(), new SplitSums(expressions).parts(whole, groups));
        }
        List<Expr> values = expressions.bind(node.arguments(), rows);
        Expr counted = node.name().equals("COUNT") && node.distinct() && values.size() == 1 && !grouping.isCorrelated()
                ? DistinctIntegers.count(values.get(0), groups, progress)
                : null;
        if (counted != null) {
            return counted;
        }
        List<Expr> arguments = values.stream().map(groups::input).toList();
        if (node.name().equals("GROUP_CONCAT")) {
            return GroupConcat.apply(
                    arguments,
                    node.distinct(),
                    order(node, arguments, entry -> groups.input(expressions.bind(entry, rows))),
                    groups.exactPosition(),
                    node.separator(),
                    groups,
                    settings);
        }
        return aggregate(
                node,
                arguments,
                groups,
                streamed,
                node.name().startsWith("JSON_") ? " ORDER BY " + groups.exactPosition() : "");
    }

    private static boolean reads(Node node, Scope place) {
        Scope scope = place.in(place.clause().seesAliases() ? Clause.ARGUMENT : Clause.SELECT, null);
        return contains(
                node,
                part -> part instanceof Node.Name name && (scope.alias(name) != null || scope.column(name) != null));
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

    private Expr aggregate(
            Node.Aggregate node, List<Expr> arguments, AggregatedRows place, boolean streamed, String orderBy) {
        if (node.name().startsWith("JSON_")) {
            return json(node, arguments, place, orderBy);
        }
        return new Aggregates(place, node.distinct(), streamed, settings).apply(node.name(), arguments);
    }

    /** Each row gives a document of one member, and their contents are joined. */
    private Expr json(Node.Aggregate node, List<Expr> arguments, AggregatedRows place, String orderBy) {
        boolean array = node.name().equals("JSON_ARRAYAGG");
        if (node.distinct() || arguments.size() != (array ? 1 : 2)) {
            throw QueryException.notSupported("this use of " + node.name());
        }
        Expr single = expressions.apply(array ? "JSON_ARRAY" : "JSON_OBJECT", arguments);
        String members = place.result(new AggregateCall(
                "string_agg",
                false,
                List.of("array_slice(CAST(" + single.sql() + " AS VARCHAR), 2, -2)", "', '"),
                orderBy));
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
