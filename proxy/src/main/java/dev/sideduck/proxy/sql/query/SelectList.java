package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Limits;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Query.Labelled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT's entries with every {@code *} spelt out, and its named windows.
 *
 * @param current the index of the entry that is being read, whose subqueries see the aliases before it
 */
record SelectList(List<Labelled> items, List<Query.NamedWindow> windows, int current) {
    static final SelectList NONE = new SelectList(List.of(), List.of(), 0);

    SelectList at(int index) {
        return new SelectList(items, windows, index);
    }

    static SelectList of(Query.Select select, BoundFrom tables) {
        List<Labelled> items = new ArrayList<>();
        for (Query.Item item : select.items()) {
            if (item instanceof Query.Star star) {
                for (BoundFrom.Column column : expand(star, tables)) {
                    items.add(
                            new Labelled(column.qualifiedName(), column.field().name(), false));
                }
            } else {
                items.add((Labelled) item);
            }
            Limits.checkColumns(items.size());
        }
        return new SelectList(items, select.windows(), items.size());
    }

    private static List<BoundFrom.Column> expand(Query.Star star, BoundFrom tables) {
        String table = star.table();
        List<BoundFrom.Column> columns = table == null
                ? tables.columns().stream().filter(column -> !column.merged()).toList()
                : tables.columns().stream()
                        .filter(column -> column.source().isCalled(star.database(), table))
                        .sorted(Comparator.comparingInt(BoundFrom.Column::ordinal))
                        .toList();
        if (columns.isEmpty()) {
            throw table == null
                    ? new QueryException(ErrorCode.NO_TABLES_USED, "No tables used")
                    : new QueryException(ErrorCode.UNKNOWN_ALIAS, "Unknown table '" + table + "'");
        }
        if (!columns.stream().allMatch(column -> column.source().complete())) {
            throw QueryException.notSupported("* on a table with columns that are not replicated");
        }
        return columns.stream().filter(column -> !column.invisible()).toList();
    }

    @Nullable
    Labelled named(Node.Name name, Scope scope) {
        Labelled found = null;
        Scope own = scope.behindAlias();
        for (Labelled item : items) {
            if (!item.label().equalsIgnoreCase(name.column())) {
                continue;
            }
            if (!(item.node() instanceof Node.Name)) {
                return item;
            }
            if (found != null && !own.same(found.node(), own, item.node())) {
                throw BoundFrom.ambiguous(name, scope.clause().title);
            }
            found = found == null ? item : found;
        }
        return found;
    }

    /** The entry that is a column of this name, whatever its label. */
    @Nullable
    Labelled selecting(Node.Name name, Scope scope) {
        List<Labelled> columns = items.stream()
                .filter(item -> item.node() instanceof Node.Name)
                .map(item -> new Labelled(item.node(), ((Node.Name) item.node()).column(), false))
                .toList();
        return new SelectList(columns, windows, current).named(name, scope);
    }

    Labelled at(int position, Scope.Clause clause) {
        if (position < 1 || position > items.size()) {
            throw unknownColumn(Integer.toString(position), clause);
        }
        return items.get(position - 1);
    }

    /** The index of the entry that is this expression, or -1. */
    int indexOf(Node node, Scope scope) {
        for (int i = 0; i < items.size(); i++) {
            if (scope.same(node, scope.behindAlias(), items.get(i).node())) {
                return i;
            }
        }
        return -1;
    }

    static QueryException unknownColumn(String name, Scope.Clause clause) {
        return new QueryException(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + name + "' in '" + clause.title + "'");
    }
}
