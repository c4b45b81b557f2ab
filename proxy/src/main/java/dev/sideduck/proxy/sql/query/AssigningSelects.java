package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Query.Labelled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates a SELECT whose list has {@code :=} into one without, and notes what it leaves in its variables. */
record AssigningSelects(
        SelectBinder selects,
        ExpressionBinder expressions,
        Sorting sorting,
        QueryVariables variables,
        Progress progress) {

    QueryBlock bind(Query.Select select, Scope rows, List<Expr> where, QueryBlock.@Nullable Page page) {
        for (Scope outer = rows.outer(); outer != null; outer = outer.outer()) {
            if (!outer.selectList().items().isEmpty()) {
                throw QueryException.notSupported(":= in a subquery");
            }
        }
        RowAssignments row =
                new RowAssignments(RowAssignments.assignedIn(rows.selectList().items()), progress);
        List<Labelled> items = rows.selectList().items().stream()
                .map(item -> new Labelled(row.follow(item.node()), item.label(), item.aliased()))
                .toList();
        variables.noteReadFirst(row.readFirst());
        Set<String> carried = new LinkedHashSet<>(row.values().keySet());
        carried.removeIf(name -> Stream.concat(items.stream().map(Labelled::node), row.values().values().stream())
                .noneMatch(node -> Recurrence.mentions(node, RowAssignments.start(name))));
        if (select.from() == null) {
            return ofOneRow(select, items, row, rows.over(startValues(row)), where, page);
        } else if (SelectBinder.isGrouped(select, rows) && select.groupBy().isEmpty() && carried.isEmpty()) {
            return ofOneRow(select, items, row, rows, where, page);
        }
        boolean plain = !SelectBinder.isGrouped(select, rows)
                && !select.distinct()
                && select.having() == null
                && items.stream().noneMatch(item -> AggregateBinder.hasWindow(item.node()));
        if (!plain) {
            // MySQL may compute the list more than once for a row, and before or after it groups and sorts.
            throw QueryException.notSupported(
                    ":= with GROUP BY, DISTINCT, HAVING or a window; put those in a derived table");
        }
        return ofRows(select, items, row, carried, rows, where, page);
    }

    private BoundFrom startValues(RowAssignments row) {
        return BoundFrom.named(
                row.values().keySet().stream()
                        .map(name -> RowAssignments.column(RowAssignments.start(name), variables.current(name)))
                        .toList(),
                List.of());
    }

    private QueryBlock ofOneRow(
            Query.Select select,
            List<Labelled> items,
            RowAssignments row,
            Scope rows,
            List<Expr> where,
            QueryBlock.@Nullable Page page) {
        QueryBlock result = selects.bind(select, rows.listing(items), where, page);
        leave(row, selects.bind(select.orderedBy(List.of()), rows.listing(ends(row, items)), where, page));
        return result;
    }

    /** MySQL sorts one table and skips to the page before it computes the list, unless the order needs the list's variables. */
    private QueryBlock ofRows(
            Query.Select select,
            List<Labelled> items,
            RowAssignments row,
            Set<String> carried,
            Scope rows,
            List<Expr> where,
            QueryBlock.@Nullable Page page) {
        List<Node> keys =
                select.order().stream().map(entry -> meant(entry, rows)).toList();
        boolean sortsFirst = keys.stream().noneMatch(row::touches);
        if (!keys.isEmpty() && !row.readFirst().isEmpty() && varyingTables(select.from()) > 1) {
            throw QueryException.notSupported(
                    ":= over a join with ORDER BY; put the join and its order in a derived table");
        }
        List<Field> fields = new ArrayList<>(
                rows.tables().columns().stream().map(BoundFrom.Column::field).toList());
        int count = fields.size();
        List<Sorting.Entry> order = new ArrayList<>();
        for (int i = 0; i < keys.size() && sortsFirst; i++) {
            order.add(Sorting.hidden(
                    expressions.bind(keys.get(i), rows.in(Scope.Clause.ORDER, null)),
                    select.order().get(i).descending(),
                    fields));
        }
        QueryBlock all = QueryBlock.of(
                fields,
                SelectBinder.filtered(rows.tables(), where),
                rows.tables().order());
        CarriedVariables windows = new CarriedVariables(
                sorting.sorted(all, order, count, sortsFirst ? page : null), rows, expressions, variables, progress);
        windows.carry(row.values(), carried);
        Query.Select unsorted = select.orderedBy(List.of());
        QueryBlock result = selects.bind(
                sortsFirst ? unsorted : select, windows.scope().listing(items), List.of(), sortsFirst ? null : page);
        leave(row, selects.bind(unsorted, windows.scope().listing(ends(row, List.of())), List.of(), null));
        return new QueryBlock(
                result.with(), result.fields(), result.rest(), result.order(), result.limited(), false, List.of());
    }

    private static Node meant(Query.Order entry, Scope rows) {
        Integer position = entry.position();
        Labelled item = position != null
                ? rows.selectList().at(position, Scope.Clause.ORDER)
                : entry.node() instanceof Node.Name name && name.table() == null
                        ? rows.selectList().named(name, rows)
                        : null;
        return item == null ? entry.node() : item.node();
    }

    private static int varyingTables(@Nullable From from) {
        if (from instanceof From.Join join) {
            return varyingTables(join.left()) + varyingTables(join.right());
        } else if (from instanceof From.Group group) {
            return varyingTables(group.content());
        }
        return from instanceof From.Derived derived
                        && derived.query() instanceof Query.Select select
                        && select.from() == null
                ? 0
                : 1;
    }

    /** The items follow, since their aggregates decide whether the SELECT has one row. */
    private static List<Labelled> ends(RowAssignments row, List<Labelled> items) {
        return BoundFrom.concat(
                row.values().entrySet().stream()
                        .map(end -> new Labelled(end.getValue(), "\0" + end.getKey(), true))
                        .toList(),
                items);
    }

    /** Takes rows that begin with the variables' values. Without a row, a variable keeps the value that it had. */
    private void leave(RowAssignments row, QueryBlock ends) {
        Map<String, QueryVariables.Result> left = new LinkedHashMap<>();
        QueryBlock rows = ends.nested(progress.newAlias());
        for (String name : row.values().keySet()) {
            Expr end = ends.values().get(left.size());
            Expr column = rows.values().get(left.size());
            Expr last = column.carriedBy(
                    Sql.call("arg_max_null", column.carrier(), rows.order().position()));
            Expr before = variables.current(name);
            left.put(
                    name,
                    ends.rest().isEmpty()
                            ? new QueryVariables.Result(end, "", "")
                            : new QueryVariables.Result(
                                    before.kind() == Kind.NULL
                                                    || before.kind().isNumber()
                                                            != last.kind().isNumber()
                                                    || before.kind() == Kind.TEXT
                                            ? orElse(last, before)
                                            : expressions.apply(
                                                    "IF", List.of(Expr.bool("(count(*) > 0)", false), last, before)),
                                    "",
                                    rows.rest()));
            if (end.isVolatile()) {
                throw QueryException.notSupported("a random value in a variable");
            }
        }
        left.forEach(variables::assign);
    }

    /** For values that have no common type but a string's. */
    private static Expr orElse(Expr last, Expr before) {
        boolean alike = before.kind() == last.kind() || before.kind() == Kind.NULL;
        return last.kind() == Kind.NULL
                ? last
                : last.carriedBy(Sql.when(
                        "count(*) > 0",
                        last.carrier(),
                        alike ? before.carrier() : RuntimeErrors.refuse("a variable that no row gives its new type")));
    }
}
