package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query as written. */
public sealed interface Query {
    /** The query without its outermost LIMIT. */
    default Query unlimited() {
        if (this instanceof With with) {
            return new With(with.recursive(), with.tables(), with.query().unlimited());
        }
        return this instanceof Limited limited ? limited.query() : this;
    }

    /** One SELECT, with the ORDER BY that can see its tables. */
    record Select(
            boolean distinct,
            List<Item> items,
            @Nullable From from,
            @Nullable Node where,
            List<Order> groupBy,
            boolean rollup,
            @Nullable Node having,
            List<NamedWindow> windows,
            List<Order> order)
            implements Query {
        public Select orderedBy(List<Order> newOrder) {
            return new Select(distinct, items, from, where, groupBy, rollup, having, windows, newOrder);
        }
    }

    /** UNION, INTERSECT or EXCEPT over two or more operands, from left to right. */
    record SetOperation(String operator, boolean all, List<Query> operands) implements Query {}

    /** An ORDER BY that sees only the query's result. */
    record Sorted(Query query, List<Order> order) implements Query {}

    /** LIMIT, whose numbers are literals or parameters. */
    record Limited(Query query, Node count, @Nullable Node offset) implements Query {}

    /**
     * The rows of a query or of a VALUES list, as a table's columns would store them.
     *
     * @param rows empty if there is a query; null stands for DEFAULT
     */
    record Stored(List<Target> targets, @Nullable Query query, List<List<@Nullable Node>> rows) implements Query {}

    /**
     * A column that is written to.
     *
     * @param position of its value in each row; -1 if it has none
     * @param byDefault throws if the column has no default
     */
    record Target(
            Column column,
            int position,
            Supplier<Node> byDefault,
            @Nullable Node insteadOfNull) {}

    /** The number of a query's rows. */
    record Counted(Query query) implements Query {}

    /** The values that a query leaves in the user variables that it assigns, each labelled with its variable's name. */
    record Assigned(Query query) implements Query {}

    /** A query with common table expressions. */
    record With(boolean recursive, List<Cte> tables, Query query) implements Query {}

    /** A common table expression; without {@code columns} its query's labels apply. */
    record Cte(String name, List<String> columns, Query query) {}

    /** An entry of the select list. */
    sealed interface Item {}

    /** {@code *} or {@code table.*}. */
    record Star(@Nullable String database, @Nullable String table) implements Item {}

    /** An expression with its alias, or else with the label that MySQL makes from its text. */
    record Labelled(Node node, String label, boolean aliased) implements Item {}

    /** An entry of ORDER BY or GROUP BY. {@code position} counts from 1, and is set where the entry is a bare number. */
    record Order(Node node, @Nullable Integer position, boolean descending) {}

    /** A window, which may build on a named one. */
    record Window(
            @Nullable String base,
            List<Node> partition,
            List<Order> order,
            @Nullable Frame frame) {
        public List<Node> withExpressions(List<Node> others) {
            List<Node> all = new ArrayList<>(others);
            all.addAll(partition);
            order.forEach(entry -> all.add(entry.node()));
            return all;
        }
    }

    /** An entry of the WINDOW clause. */
    record NamedWindow(String name, Window window) {}

    /** ROWS or RANGE. */
    record Frame(boolean rows, Bound start, Bound end) {}

    /** PRECEDING, FOLLOWING or CURRENT ROW. The first two are UNBOUNDED without a distance. */
    record Bound(
            String direction,
            @Nullable Node distance,
            @Nullable String unit) {}
}
