package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.function.SessionFunctions;
import dev.sideduck.proxy.sql.function.table.FunctionTable;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.StoredTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the source's indexes find all of a query's rows among a few. The copy has no indexes, and takes several
 * times as long over such a query. Either place gives the same answer, so a wrong guess costs only time.
 */
final class IndexLookup {
    private static final long FEW_ROWS = 100;
    private static final int MOST_TABLES = 8;
    private static final Set<String> BUILT_IN = FunctionTable.FAMILIES.stream()
            .filter(family -> !family.equals(SessionFunctions.FAMILY))
            .flatMap(family -> family.functions().stream())
            .flatMap(function -> function.names().stream())
            .collect(Collectors.toUnmodifiableSet());
    private static final long MANY = Integer.MAX_VALUE;

    private static final Set<String> RANGES = Set.of("<", "<=", ">", ">=", "BETWEEN");

    private final Catalog catalog;
    private final Statistics statistics;
    private final @Nullable String database;
    private final List<Value> parameters;
    private final List<Joined> tables = new ArrayList<>();
    private final List<Node> conditions = new ArrayList<>();
    private final List<Joined> found = new ArrayList<>();

    /** @param outer the conditions of its LEFT JOIN, which narrow no other table */
    private record Joined(String alias, StoredTable table, List<Node> outer) {}

    IndexLookup(Catalog catalog, Statistics statistics, @Nullable String database, List<Value> parameters) {
        this.catalog = catalog;
        this.statistics = statistics;
        this.database = database;
        this.parameters = parameters;
    }

    boolean serves(Query query) {
        if (!((query instanceof Query.Limited limited ? limited.query() : query) instanceof Query.Select select)
                || select.from() == null
                || !select.windows().isEmpty()
                || !add(select.from(), List.of())) {
            return false;
        }
        conditions.addAll(conjuncts(select.where()));
        if (!expressions(select).allMatch(IndexLookup::isPlain)) {
            return false;
        }
        long rows = 1;
        while (found.size() < tables.size() && rows <= FEW_ROWS) {
            Joined next = tables.stream()
                    .filter(table -> !found.contains(table))
                    .min(Comparator.comparingLong(this::rows))
                    .orElseThrow();
            rows *= rows(next);
            found.add(next);
        }
        found.clear();
        return rows <= FEW_ROWS
                || (tables.size() == 1
                        && select.groupBy().isEmpty()
                        && select.having() == null
                        && !select.distinct()
                        && readsAnEnd(select, query));
    }

    private boolean add(From from, List<Node> outer) {
        if (from instanceof From.Join join && join.side() != From.Side.RIGHT && join.on() != null) {
            boolean left = join.side() == From.Side.LEFT;
            conditions.addAll(left ? List.of() : conjuncts(join.on()));
            return join.right() instanceof From.Table
                    && add(join.left(), outer)
                    && add(join.right(), left ? conjuncts(join.on()) : List.of());
        } else if (from instanceof From.Table named && (named.database() != null || database != null)) {
            StoredTable table = catalog.tables()
                    .get(new TableName(Objects.requireNonNullElse(named.database(), database), named.name()));
            // MySQL would show the columns that are kept out of the copy.
            return table != null
                    && !table.omitsColumns()
                    && tables.size() < MOST_TABLES
                    && tables.add(new Joined(named.alias(), table, outer));
        }
        return false;
    }

    private Stream<Node> expressions(Query.Select select) {
        return Stream.of(
                        select.items().stream()
                                .flatMap(item -> item instanceof Query.Labelled value
                                        ? Stream.of(value.node())
                                        : Stream.empty()),
                        conditions.stream(),
                        tables.stream().flatMap(table -> table.outer().stream()),
                        Stream.concat(select.groupBy().stream(), select.order().stream())
                                .map(Query.Order::node),
                        Stream.ofNullable(select.having()))
                .flatMap(nodes -> nodes);
    }

    /** Whether it depends on nothing but the rows: no subquery, variable, stored function or function of the connection. */
    private static boolean isPlain(Node node) {
        boolean plain = node instanceof Node.Call call
                ? BUILT_IN.contains(call.name())
                : node instanceof Node.Name
                        || node instanceof Node.Literal
                        || node instanceof Node.Parameter
                        || node instanceof Node.Bits
                        || node instanceof Node.Temporal
                        || (node instanceof Node.Aggregate aggregate
                                && aggregate.over() == null
                                && aggregate.order().isEmpty());
        return plain && node.children().stream().allMatch(IndexLookup::isPlain);
    }

    private static List<Node> conjuncts(@Nullable Node condition) {
        return condition instanceof Node.Call call && call.name().equals("AND")
                ? call.arguments().stream()
                        .flatMap(part -> conjuncts(part).stream())
                        .toList()
                : Stream.ofNullable(condition).toList();
    }

    /** How many rows the best index gives for each row of the tables that are found already. */
    private long rows(Joined table) {
        long fewest = MANY;
        for (Index index : usable(table)) {
            long keys = 1;
            int fixed = 0;
            for (; fixed < index.parts().size() && values(table, column(index, fixed)) < MANY; fixed++) {
                keys = Math.min(MANY, keys * values(table, column(index, fixed)));
            }
            if (fixed == index.parts().size() && index.isUnique()) {
                return keys;
            }
            for (int i = 0; i < fixed && keys <= FEW_ROWS; i++) {
                long distinct = Math.max(1, statistics.distinctValues(table.table(), column(index, i)));
                fewest = Math.min(fewest, keys * Math.min(MANY, 1 + statistics.rows(table.table()) / distinct));
            }
        }
        return fewest;
    }

    private static List<Index> usable(Joined table) {
        return table.table().schema().indexes().stream()
                .filter(index -> index.kind() != Index.Kind.FULLTEXT && index.kind() != Index.Kind.SPATIAL)
                .filter(index -> index.parts().stream().allMatch(part -> part.column() != null))
                .toList();
    }

    private static String column(Index index, int part) {
        return Objects.requireNonNull(index.parts().get(part).column());
    }

    /** How many values the conditions leave a column. */
    private long values(Joined table, String name) {
        Column column = table.table().schema().column(name).orElseThrow();
        long fewest = MANY;
        for (Node condition : table.outer().isEmpty() ? conditions : table.outer()) {
            if (condition instanceof Node.Call call) {
                List<Node> sides = call.arguments();
                if ((call.name().equals("=") || call.name().equals("IN"))
                        && is(sides.get(0), table, name)
                        && sides.stream().skip(1).allMatch(side -> isKnown(side, column))) {
                    fewest = Math.min(fewest, sides.size() - 1);
                } else if (call.name().equals("=") && is(sides.get(1), table, name) && isKnown(sides.get(0), column)) {
                    return 1;
                }
            }
        }
        return fewest;
    }

    private static boolean is(Node node, Joined table, String column) {
        return node instanceof Node.Name name
                && name.column().equalsIgnoreCase(column)
                && (name.table() == null || name.table().equals(table.alias()));
    }

    /** An index of strings is of no use against a number. */
    private boolean isKnown(Node node, Column column) {
        if (node instanceof Node.Name name) {
            return found.stream()
                    .anyMatch(other -> is(node, other, name.column())
                            && other.table()
                                    .schema()
                                    .column(name.column())
                                    .filter(same -> same.type().getClass()
                                            == column.type().getClass())
                                    .isPresent());
        }
        Value value = constant(node);
        boolean string = column.type() instanceof ColumnType.Text || column.type() instanceof ColumnType.Binary;
        return node instanceof Node.Bits
                || node instanceof Node.Temporal
                || (value != null && (!string || value instanceof Value.Text || value instanceof Value.Bytes));
    }

    private @Nullable Value constant(@Nullable Node node) {
        if (node instanceof Node.Parameter parameter && parameter.index() < parameters.size()) {
            return parameters.get(parameter.index());
        }
        return node instanceof Node.Literal literal ? literal.value() : null;
    }

    /** Whether it wants only the first or last entries of an index, as a page or as MIN and MAX do. */
    private boolean readsAnEnd(Query.Select select, Query whole) {
        List<Node> items = select.items().stream()
                .flatMap(item -> item instanceof Query.Labelled value ? Stream.of(value.node()) : Stream.empty())
                .toList();
        if (items.stream().anyMatch(IndexLookup::aggregates)) {
            return items.size() == select.items().size()
                    && items.stream()
                            .allMatch(item -> item instanceof Node.Aggregate extreme
                                    && (extreme.name().equals("MIN")
                                            || extreme.name().equals("MAX"))
                                    && isIndexOrder(List.of(
                                            new Query.Order(extreme.arguments().get(0), null, false))));
        }
        return whole instanceof Query.Limited limited
                && count(limited.count()) + (limited.offset() == null ? 0 : count(limited.offset())) <= FEW_ROWS
                && isIndexOrder(select.order());
    }

    private static boolean aggregates(Node node) {
        return node instanceof Node.Aggregate || node.children().stream().anyMatch(IndexLookup::aggregates);
    }

    private long count(Node node) {
        return constant(node) instanceof Value.Int number && number.value().bitLength() < Integer.SIZE
                ? number.value().longValue()
                : MANY;
    }

    /** Whether one stretch of an index holds just the rows that pass the conditions, in this order. */
    private boolean isIndexOrder(List<Query.Order> order) {
        Joined table = tables.get(0);
        List<Index.Part> rowKey =
                table.table().schema().rowKey().map(Index::parts).orElse(List.of());
        for (Index index : usable(table)) {
            // InnoDB puts the primary key at the end of every index.
            List<Index.Part> parts = Stream.concat(index.parts().stream(), rowKey.stream())
                    .distinct()
                    .toList();
            int fixed = 0;
            while (fixed < index.parts().size() && values(table, column(index, fixed)) == 1) {
                fixed++;
            }
            List<Index.Part> rest = parts.subList(fixed, parts.size());
            long bounds = rest.isEmpty()
                    ? 0
                    : conditions.stream()
                            .filter(condition -> bounds(condition, table, rest.get(0)))
                            .count();
            if (!order.isEmpty() && fixed + bounds == conditions.size() && follows(order, rest, table)) {
                return true;
            }
        }
        return false;
    }

    private boolean bounds(Node condition, Joined table, Index.Part part) {
        Column column =
                table.table().schema().column(String.valueOf(part.column())).orElse(null);
        return column != null
                && condition instanceof Node.Call call
                && RANGES.contains(call.name())
                && is(call.arguments().get(0), table, column.name())
                && call.arguments().stream().skip(1).allMatch(side -> isKnown(side, column));
    }

    private static boolean follows(List<Query.Order> order, List<Index.Part> parts, Joined table) {
        return order.size() <= parts.size()
                && IntStream.range(0, order.size())
                        .allMatch(i -> parts.get(i).prefixLength() == 0
                                && is(
                                        order.get(i).node(),
                                        table,
                                        String.valueOf(parts.get(i).column()))
                                && (order.get(i).descending() == parts.get(i).descending())
                                        == (order.get(0).descending()
                                                == parts.get(0).descending()));
    }
}
