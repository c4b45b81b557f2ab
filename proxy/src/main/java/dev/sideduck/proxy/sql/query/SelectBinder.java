package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Query.Labelled;
import dev.sideduck.proxy.sql.query.QueryBlock.Page;
import dev.sideduck.proxy.sql.query.Scope.Clause;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT, in layers: the rows, the groups, the values, DISTINCT, the order and the page. */
final class SelectBinder {
    private final FromBinder from;
    private final ExpressionBinder expressions;
    private final Sorting sorting;
    private final Settings settings;
    private final Progress progress;

    SelectBinder(FromBinder from, ExpressionBinder expressions, Sorting sorting, Settings settings, Progress progress) {
        this.from = from;
        this.expressions = expressions;
        this.sorting = sorting;
        this.settings = settings;
        this.progress = progress;
    }

    QueryBlock bind(Query.Select select, Scope outer, @Nullable Page page) {
        return progress.select(() -> bindClauses(select, outer, page));
    }

    private QueryBlock bindClauses(Query.Select select, Scope outer, @Nullable Page page) {
        BoundFrom tables = select.from() == null ? BoundFrom.NONE : from.bind(select.from(), outer, select.where());
        Scope rows = outer.inner(tables, SelectList.of(select, tables), Clause.WHERE);
        List<Expr> where =
                select.where() == null ? List.of() : conjuncts(expressions.condition(select.where(), rows, true));
        return RowAssignments.assignedIn(rows.selectList().items()).isEmpty()
                ? bind(select, rows, where, page)
                : new AssigningSelects(this, expressions, sorting, expressions.variables(), progress)
                        .bind(select, rows, where, page);
    }

    /** Takes the scope of the rows, whose select list stands in for that of {@code select}. */
    QueryBlock bind(Query.Select select, Scope rows, List<Expr> where, @Nullable Page page) {
        for (boolean grouped = isGrouped(select, rows); ; grouped = true) {
            try {
                return layers(select, rows.in(Clause.SELECT, grouped ? grouping(select, rows) : null), where, page);
            } catch (AggregateBinder.GroupingNeeded e) {
                if (!e.concerns(rows)) {
                    throw e;
                } else if (grouped) {
                    throw AggregateBinder.misplaced();
                }
            }
        }
    }

    private static List<Expr> conjuncts(Expr condition) {
        return condition.calls(Set.of("AND"))
                ? condition.term().arguments().stream()
                        .flatMap(part -> conjuncts(Numbers.toBool(part)).stream())
                        .toList()
                : List.of(condition);
    }

    private QueryBlock layers(Query.Select select, Scope scope, List<Expr> where, @Nullable Page page) {
        Grouping grouping = scope.grouping();
        List<Labelled> items = scope.selectList().items();
        boolean windowed = items.stream().anyMatch(item -> AggregateBinder.hasWindow(item.node()));
        List<Field> fields = new ArrayList<>();
        // For DISTINCT and for windows, MySQL passes the values through a temporary table.
        items.forEach(item -> fields.add(field(item, scope.atItem(fields.size()), select.distinct() || windowed)));
        List<Expr> having = select.having() == null
                ? List.of()
                : List.of(Numbers.toBool(expressions.bind(select.having(), scope.in(Clause.HAVING, grouping))));
        if (grouping != null && grouping.keys().isEmpty()) {
            // One row needs no order, so MySQL lets ORDER BY name any column.
            grouping.excuse(1);
        }
        List<Sorting.Entry> order = select.order().isEmpty() && grouping != null
                ? impliedOrder(select, grouping, fields)
                : order(select, scope.in(Clause.ORDER, grouping), fields);

        QueryBlock rows;
        if (grouping != null) {
            rows = groups(grouping, scope.tables(), where, having, fields);
        } else {
            List<Expr> conditions = BoundFrom.concat(where, having);
            boolean plain = !windowed
                    && !select.distinct()
                    && select.order().stream().noneMatch(entry -> AggregateBinder.hasWindow(entry.node()));
            if (page != null && plain && !order.isEmpty()) {
                long wanted = page.count() + page.offset();
                Expr key = fields.get(order.get(0).field()).value();
                conditions = order.get(0).descending() && key.kind() != Kind.TEXT
                        ? KeyBounds.forHighest(wanted, key, scope.tables(), conditions)
                        : TextBounds.apply(wanted, key, order.get(0).descending(), scope.tables(), conditions);
            }
            boolean merges = having.isEmpty() && select.from() != null && !windowed;
            // A derived table's ORDER BY holds where the outer query has none.
            RowOrder inherited = scope.tables().order();
            rows = new QueryBlock(
                    "",
                    fields,
                    filtered(scope.tables(), DistinctFilters.apply(conditions, scope.tables(), progress)),
                    order.isEmpty() && plain ? inherited : RowOrder.of(inherited.keys()),
                    false,
                    merges,
                    scope.tables().dependencies());
        }
        if (select.distinct()) {
            rows = sorting.distinct(rows, items.size());
        }
        if (page != null && !order.isEmpty() && (grouping != null || select.distinct())) {
            rows = sorting.contenders(rows, order, page);
        }
        return sorting.sorted(rows, order, items.size(), page);
    }

    private QueryBlock groups(
            Grouping grouping, BoundFrom tables, List<Expr> where, List<Expr> having, List<Field> fields) {
        GroupedRows groups = grouping.rows();
        Set<String> keys = IntStream.range(0, grouping.keys().size())
                .mapToObj(i -> groups.key(i).carrier())
                .collect(Collectors.toSet());
        List<Dependency> dependencies = grouping.isRollup()
                ? List.of()
                : List.of(new Dependency(keys, fields.stream().map(Field::id).collect(Collectors.toSet())));
        RowOrder order = groups.order();
        List<Expr> conditions = tables.columns().stream()
                .map(column -> column.field().value())
                .filter(groups::asksOnlyForMaximum)
                .findFirst()
                .map(column -> KeyBounds.forHighest(1, column, tables, where))
                .orElse(where);
        String rest = groups.from(
                        filtered(tables, DistinctFilters.apply(conditions, tables, progress)), settings.rollsUpNoRows())
                + where(having);
        return new QueryBlock("", fields, rest, order, false, false, dependencies);
    }

    static String filtered(BoundFrom tables, List<Expr> conditions) {
        return (tables.sql().isEmpty() ? "" : " FROM " + tables.sql()) + where(conditions);
    }

    static String where(List<Expr> conditions) {
        return conditions.isEmpty()
                ? ""
                : conditions.stream().map(Expr::sql).collect(Collectors.joining(" AND ", " WHERE ", ""));
    }

    private Field field(Labelled item, Scope scope, boolean stored) {
        Expr key = scope.grouping() == null ? null : scope.grouping().find(item);
        Expr value = key != null ? key : expressions.bind(item.node(), scope);
        value = stored ? value.settled() : value;
        BoundFrom.Column column = item.node() instanceof Node.Name name ? scope.column(name) : null;
        if (column == null) {
            return new Field(item.label(), value, null);
        }
        String label =
                column.source().merged() && !item.aliased() ? column.field().name() : item.label();
        return new Field(label, value, column.field().origin());
    }

    static boolean isGrouped(Query.Select select, Scope rows) {
        if (select.having() != null && AggregateBinder.hasWindow(select.having())) {
            throw QueryException.notSupported("a window function in HAVING");
        }
        List<Node> late = new ArrayList<>();
        select.order().forEach(entry -> late.add(entry.node()));
        select.windows().forEach(named -> late.addAll(named.window().withExpressions(List.of())));
        Stream.ofNullable(select.having()).forEach(late::add);
        return !select.groupBy().isEmpty()
                || rows.selectList().items().stream()
                        .anyMatch(item -> AggregateBinder.hasOwnAggregate(item.node(), rows))
                || late.stream().anyMatch(node -> AggregateBinder.hasOwnAggregate(node, rows.in(Clause.ORDER, null)));
    }

    private Grouping grouping(Query.Select select, Scope rows) {
        List<Grouping.Key> keys = new ArrayList<>();
        SelectList list = rows.selectList();
        for (Query.Order entry : select.groupBy()) {
            if (entry.descending() && !settings.isOlderOrMariaDb()) {
                throw QueryException.notSupported("DESC in GROUP BY");
            }
            Integer position = entry.position();
            Scope scope = rows.in(position == null ? Clause.GROUP : Clause.SELECT, null);
            Labelled item = position == null ? null : list.at(position, Clause.GROUP);
            Node node = item == null ? entry.node() : item.node();
            Expr value = expressions.bind(node, scope);
            if (select.rollup() && item == null && node instanceof Node.Name name && name.table() == null) {
                item = list.named(name, scope);
                item = item != null && scope.same(node, scope.behindAlias(), item.node()) ? item : null;
            }
            keys.add(new Grouping.Key(node, scope, value, item));
        }
        BoundFrom tables = rows.tables();
        // MySQL drops the ORDER BY of a derived table that it merges into a grouped query.
        RowOrder order = tables.sources().stream().allMatch(BoundFrom.Source::merged)
                ? tables.order().withoutAsked()
                : tables.order();
        return new Grouping(
                keys,
                select.rollup(),
                progress.readsOuterRows(),
                order,
                BoundFrom.concat(tables.dependencies(), Equalities.in(select.where(), rows)),
                settings,
                progress);
    }

    /** A rollup comes in the order of its keys, each total after its parts. Older servers sort all groups. */
    private List<Sorting.Entry> impliedOrder(Query.Select select, Grouping grouping, List<Field> fields) {
        List<Sorting.Entry> order = new ArrayList<>();
        for (int i = 0; i < grouping.keys().size() && (select.rollup() || settings.isOlderOrMariaDb()); i++) {
            if (select.rollup()) {
                order.add(Sorting.hidden(grouping.rows().rolledUp(i), false, fields));
            }
            order.add(Sorting.hidden(
                    grouping.rows().key(i), select.groupBy().get(i).descending(), fields));
        }
        return order;
    }

    private List<Sorting.Entry> order(Query.Select select, Scope scope, List<Field> fields) {
        SelectList list = scope.selectList();
        List<Sorting.Entry> order = new ArrayList<>();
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
                            ? new Sorting.Entry(index, entry.descending())
                            : Sorting.hidden(expressions.bind(entry.node(), scope), entry.descending(), fields));
        }
        return order;
    }

    private boolean readsOnlySelected(Node node, Scope scope) {
        return !settings.sqlMode().has("ONLY_FULL_GROUP_BY")
                || progress.nested(() -> scope.selectList().indexOf(node, scope) >= 0
                        || (!(node instanceof Node.Name)
                                && node.children().stream().allMatch(child -> readsOnlySelected(child, scope))));
    }
}
