package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Query.Labelled;
import dev.sideduck.proxy.sql.query.Scope.Clause;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT, in layers: the rows, the groups, the values, DISTINCT, and the order. */
final class SelectBinder {
    private final FromBinder from;
    private final ExpressionBinder expressions;
    private final Settings settings;
    private final Progress progress;

    SelectBinder(FromBinder from, ExpressionBinder expressions, Settings settings, Progress progress) {
        this.from = from;
        this.expressions = expressions;
        this.settings = settings;
        this.progress = progress;
    }

    /** A page is a SELECT with a small LIMIT. */
    Rows bind(Query.Select select, Scope outer, boolean page) {
        Tables tables = select.from() == null ? Tables.NONE : from.bind(select.from(), outer, select.where());
        SelectList list = SelectList.of(select, tables);
        Scope rowScope = outer.inner(tables, list, Clause.WHERE);
        String rest = tables.sql().isEmpty() ? "" : " FROM " + tables.sql();
        if (select.where() != null) {
            rest += " WHERE " + expressions.condition(select.where(), rowScope).sql();
        }
        Grouping grouping = grouping(select, rowScope);
        Scope scope = rowScope.in(Clause.SELECT, grouping);
        List<Field> fields = new ArrayList<>();
        boolean windowed = list.items().stream().anyMatch(item -> AggregateBinder.hasWindow(item.node()));
        // For DISTINCT and for windows, MySQL passes the values through a temporary table.
        list.items().forEach(item -> fields.add(field(item, scope, select.distinct() || windowed)));
        String having = select.having() == null
                ? ""
                : Numbers.toBool(expressions.bind(select.having(), scope.in(Clause.HAVING, grouping)))
                        .sql();
        if (grouping != null && grouping.keys().isEmpty()) {
            // One row needs no order, so MySQL lets ORDER BY name any column.
            grouping.excuse(1);
        }
        List<Rows.Sort> order = select.order().isEmpty() && grouping != null
                ? impliedOrder(select, grouping, fields)
                : order(select, scope.in(Clause.ORDER, grouping), fields);
        if (page && grouping == null && !select.distinct() && tables.sources().size() == 1) {
            breakTies(order, tables, fields);
        }
        List<Dependency> dependencies = tables.dependencies();
        if (grouping != null) {
            if (settings.sqlMode().has("ONLY_FULL_GROUP_BY")) {
                grouping.checkDependence(tables, Tables.concat(dependencies, Equalities.in(select.where(), rowScope)));
            }
            dependencies = grouping.isRollup() ? List.of() : List.of(keysDetermineAll(grouping, fields));
            rest = grouping.from(rest) + (having.isEmpty() ? "" : " WHERE " + having);
        } else if (!having.isEmpty()) {
            rest += (select.where() == null ? " WHERE " : " AND ") + having;
        }
        boolean merges = grouping == null && having.isEmpty() && select.from() != null && !windowed;
        Rows rows = new Rows("", fields, rest, false, merges, dependencies);
        if (select.distinct() || !order.isEmpty()) {
            rows = rows.nested(progress.newAlias());
            rows = (select.distinct() ? rows.distinct(list.items().size(), progress.newAlias()) : rows).sorted(order);
        }
        return rows.withFields(rows.fields().subList(0, list.items().size()));
    }

    private Field field(Labelled item, Scope scope, boolean stored) {
        Expr value = expressions.bind(item.node(), scope);
        value = stored ? value.settled() : value;
        Tables.Column column = item.node() instanceof Node.Name name ? scope.column(name) : null;
        if (column == null) {
            return new Field(item.label(), value, null);
        }
        String label = column.source().spellsLabels() && !item.aliased()
                ? column.field().name()
                : item.label();
        return new Field(label, value, column.field().origin());
    }

    private @Nullable Grouping grouping(Query.Select select, Scope rowScope) {
        List<Node> afterGrouping = new ArrayList<>();
        rowScope.selectList().items().forEach(item -> afterGrouping.add(item.node()));
        select.order().forEach(entry -> afterGrouping.add(entry.node()));
        select.windows().forEach(named -> afterGrouping.addAll(named.window().withExpressions(List.of())));
        if (select.having() != null) {
            afterGrouping.add(select.having());
            if (AggregateBinder.hasWindow(select.having())) {
                throw QueryException.notSupported("a window function in HAVING");
            }
        }
        if (select.groupBy().isEmpty() && afterGrouping.stream().noneMatch(AggregateBinder::hasAggregate)) {
            return null;
        }
        List<Grouping.Key> keys = new ArrayList<>();
        for (Query.Order entry : select.groupBy()) {
            if (entry.descending() && !settings.isOlderOrMariaDb()) {
                throw QueryException.notSupported("DESC in GROUP BY");
            }
            Integer position = entry.position();
            Scope scope = rowScope.in(position == null ? Clause.GROUP : Clause.SELECT, null);
            Node node = position == null
                    ? entry.node()
                    : scope.selectList().at(position, Clause.GROUP).node();
            keys.add(new Grouping.Key(node, scope, expressions.bind(node, scope)));
        }
        return new Grouping(progress.newAlias(), progress.newAlias(), keys, select.rollup(), settings);
    }

    private static Dependency keysDetermineAll(Grouping grouping, List<Field> fields) {
        Set<String> keys = IntStream.range(0, grouping.keys().size())
                .mapToObj(i -> grouping.value(i).carrier())
                .collect(Collectors.toSet());
        return new Dependency(keys, fields.stream().map(Field::id).collect(Collectors.toSet()));
    }

    /** A rollup comes in the order of its keys, each total after its parts. Older servers sort all groups. */
    private List<Rows.Sort> impliedOrder(Query.Select select, Grouping grouping, List<Field> fields) {
        List<Rows.Sort> order = new ArrayList<>();
        for (int i = 0; i < grouping.keys().size() && (select.rollup() || settings.isOlderOrMariaDb()); i++) {
            if (select.rollup()) {
                order.add(hidden(Expr.of(grouping.rolledUp(i), Types.bigint(2), false), false, fields));
            }
            order.add(hidden(grouping.value(i), select.groupBy().get(i).descending(), fields));
        }
        return order;
    }

    /**
     * Rows move in the copy when they change, and DuckDB's threads pick among ties by chance. Going by the table's key
     * keeps pages from overlapping, and is what MySQL usually does.
     */
    private static void breakTies(List<Rows.Sort> order, Tables table, List<Field> fields) {
        List<Expr> key = table.sources().get(0).rowKey().stream()
                .flatMap(name -> Stream.ofNullable(table.find(new Node.Name(null, null, name), "")))
                .map(column -> column.field().value())
                .toList();
        boolean descending = !order.isEmpty() && order.get(order.size() - 1).descending();
        if (fields.stream().anyMatch(field -> field.value().constant() == null)) {
            for (Expr part : key) {
                if (part.kind() != Kind.OPAQUE
                        && order.stream()
                                .noneMatch(
                                        sort -> fields.get(sort.column()).id().equals(part.carrier()))) {
                    order.add(hidden(part.kind() == Kind.TEXT ? Keys.cheaplyOrdered(part) : part, descending, fields));
                }
            }
        }
    }

    private List<Rows.Sort> order(Query.Select select, Scope scope, List<Field> fields) {
        SelectList list = scope.selectList();
        List<Rows.Sort> order = new ArrayList<>();
        for (Query.Order entry : select.order()) {
            Integer position = entry.position();
            Labelled item = position != null
                    ? list.at(position, Clause.ORDER)
                    : entry.node() instanceof Node.Name name && name.table() == null ? list.named(name, scope) : null;
            int index = item != null ? list.items().indexOf(item) : list.indexOf(entry.node(), scope);
            if (index < 0 && select.distinct() && !readsOnlySelected(entry.node(), scope)) {
                throw QueryException.notSupported("ORDER BY on what a SELECT DISTINCT does not select");
            }
            order.add(
                    index >= 0
                            ? new Rows.Sort(index, entry.descending())
                            : hidden(expressions.bind(entry.node(), scope), entry.descending(), fields));
        }
        return order;
    }

    private boolean readsOnlySelected(Node node, Scope scope) {
        return !settings.sqlMode().has("ONLY_FULL_GROUP_BY")
                || progress.nested(() -> scope.selectList().indexOf(node, scope) >= 0
                        || (!(node instanceof Node.Name)
                                && node.children().stream().allMatch(child -> readsOnlySelected(child, scope))));
    }

    private static Rows.Sort hidden(Expr value, boolean descending, List<Field> fields) {
        fields.add(new Field("", value, null));
        return new Rows.Sort(fields.size() - 1, descending);
    }
}
