package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What names mean at one place in a query.
 *
 * @param grouping set where expressions are about groups, and not about the rows of {@code tables}
 */
record Scope(
        @Nullable Scope outer,
        Map<String, CommonTable> commonTables,
        BoundFrom tables,
        SelectList selectList,
        Clause clause,
        @Nullable Grouping grouping) {
    static final Scope EMPTY = new Scope(null, Map.of(), BoundFrom.NONE, SelectList.NONE, Clause.WHERE, null);

    /** The places, by MySQL's names for them. */
    enum Clause {
        ON("on clause"),
        WHERE("where clause"),
        GROUP("group statement"),
        SELECT("field list"),
        HAVING("having clause"),
        ORDER("order clause"),
        /** An aggregate's argument in HAVING or ORDER BY. */
        ARGUMENT("field list");

        final String title;

        Clause(String title) {
            this.title = title;
        }

        boolean seesAliases() {
            return this == GROUP || this == HAVING || this == ORDER || this == ARGUMENT;
        }
    }

    /** Whether an aggregate may stand here, provided that the SELECT is grouped. */
    boolean admitsAggregates() {
        return grouping != null
                || (!selectList.items().isEmpty()
                        && (clause == Clause.SELECT || clause == Clause.HAVING || clause == Clause.ORDER));
    }

    /** The order in which MySQL finds the rows or the groups. */
    RowOrder order() {
        return grouping == null ? tables.order() : grouping.rows().order();
    }

    /** The scope of one entry of the select list. */
    Scope atItem(int index) {
        return new Scope(outer, commonTables, tables, selectList.at(index), clause, grouping);
    }

    /** The scope of a query inside this one. */
    Scope inner(BoundFrom innerTables, SelectList innerList, Clause innerClause) {
        return new Scope(this, commonTables, innerTables, innerList, innerClause, null);
    }

    Scope over(BoundFrom others) {
        return new Scope(outer, commonTables, others, selectList, clause, grouping);
    }

    Scope listing(List<Query.Labelled> items) {
        return new Scope(
                outer,
                commonTables,
                tables,
                new SelectList(items, selectList.windows(), items.size()),
                clause,
                grouping);
    }

    Scope withCommonTables(Map<String, CommonTable> visible) {
        return new Scope(this, visible, BoundFrom.NONE, SelectList.NONE, Clause.WHERE, null);
    }

    Scope in(Clause other, @Nullable Grouping groups) {
        return new Scope(outer, commonTables, tables, selectList, other, groups);
    }

    /** Where an alias's own expression is read: there, other aliases mean nothing. */
    Scope behindAlias() {
        return in(Clause.SELECT, grouping);
    }

    BoundFrom.@Nullable Column column(Node.Name name) {
        Node.Name key = clause == Clause.HAVING && grouping != null && name.table() == null
                ? grouping.keyNamed(name.column())
                : null;
        Node.Name meant = key != null ? key : name;
        // Of several columns with this name, the one in the select list is meant.
        Query.Labelled selected = clause.seesAliases()
                        && clause != Clause.GROUP
                        && meant.table() == null
                        && tables.count(meant.column()) > 1
                ? selectList.selecting(meant, this)
                : null;
        return tables.find(selected != null ? (Node.Name) selected.node() : meant, clause.title);
    }

    /** The entry of the select list that a name stands for here, if it does not stand for a column. */
    Query.@Nullable Labelled alias(Node.Name name) {
        if (!clause.seesAliases() || name.table() != null) {
            return null;
        }
        boolean columnFirst = clause != Clause.HAVING || (grouping != null && grouping.keyNamed(name.column()) != null);
        long columns = tables.count(name.column());
        return columnFirst && (columns == 1 || (columns > 1 && clause != Clause.GROUP))
                ? null
                : selectList.named(name, this);
    }

    /** Whether an expression here is the same as one in another clause of the same SELECT. */
    boolean same(Node mine, Scope there, Node theirs) {
        Query.Labelled alias = mine instanceof Node.Name name ? alias(name) : null;
        if (alias != null) {
            return behindAlias().same(alias.node(), there, theirs);
        }
        if (theirs instanceof Node.Name other) {
            Query.Labelled theirAlias = there.alias(other);
            if (theirAlias != null) {
                return same(mine, there.behindAlias(), theirAlias.node());
            }
            if (!(mine instanceof Node.Name name) || !name.column().equalsIgnoreCase(other.column())) {
                return false;
            }
            BoundFrom.Column column = column(name);
            return column == null ? name.equals(other) : column.equals(there.column(other));
        }
        if (mine instanceof Node.Call a && theirs instanceof Node.Call b) {
            return a.name().equals(b.name())
                    && a.words().equals(b.words())
                    && allSame(a.arguments(), there, b.arguments());
        }
        return mine.equals(theirs);
    }

    private boolean allSame(List<Node> mine, Scope there, List<Node> theirs) {
        boolean same = mine.size() == theirs.size();
        for (int i = 0; same && i < mine.size(); i++) {
            same = same(mine.get(i), there, theirs.get(i));
        }
        return same;
    }
}
