package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.query.QueryBlock.Page;
import dev.sideduck.proxy.sql.query.RowOrder.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The last steps of a query: DISTINCT, ORDER BY and LIMIT. */
final class Sorting {
    private static final long LONGEST_PAGE = 10_000;

    private final Progress progress;

    Sorting(Progress progress) {
        this.progress = progress;
    }

    /** A field to sort by, counted from zero. */
    record Entry(int field, boolean descending) {}

    /** Adds a field that serves only to sort by. */
    static Entry hidden(Expr value, boolean descending, List<Field> fields) {
        fields.add(new Field("", value, null));
        return new Entry(fields.size() - 1, descending);
    }

    /** Of the rows that are equal in the first so many fields, the first stays. */
    QueryBlock distinct(QueryBlock all, int count) {
        QueryBlock rows = all.values().stream().allMatch(Expr::isScalar) ? all : all.nested(progress.newAlias());
        List<Expr> values = rows.values();
        GroupedRows groups = new GroupedRows(values.subList(0, count), false, rows.order(), progress);
        List<Field> fields = new ArrayList<>();
        for (Field field : rows.fields()) {
            fields.add(
                    field.with(fields.size() < count ? groups.key(fields.size()) : groups.first(field.value(), false)));
        }
        RowOrder order = groups.order();
        return new QueryBlock(
                "", fields, groups.from(rows.rest(), false), order, false, false, rows.dependenciesOf(fields));
    }

    /** The page of the rows in this order, with the first so many fields. */
    QueryBlock sorted(QueryBlock unsorted, List<Entry> order, int count, @Nullable Page page) {
        // A value that is both selected and sorted by is computed once, unless a page makes the second time cheap.
        boolean direct = order.stream()
                .map(entry -> unsorted.fields().get(entry.field()).value())
                .allMatch(value -> value.isColumn() || (page != null && value.isScalar() && value.readsRows()));
        QueryBlock rows = direct ? unsorted : unsorted.nested(progress.newAlias());
        List<SortKey> asked = new ArrayList<>();
        for (Entry entry : order) {
            Expr value = rows.fields().get(entry.field()).value();
            if (value.kind() != Kind.NULL) {
                asked.add(SortKey.of(value, Keys.order(value), entry.descending()));
            }
        }
        if (!order.isEmpty() && readsIndexBackwards(unsorted, order.get(order.size() - 1))) {
            rows.order().keys().forEach(key -> asked.add(key.reversed()));
        }
        rows = (asked.isEmpty()
                        ? rows
                        : rows.withOrder(new RowOrder(asked, rows.order().keys())))
                .firstFields(count);
        return page == null ? rows : paged(rows, page);
    }

    /**
     * The groups that the first sort key leaves a chance to be on the page, so that costly keys are made for them alone. DuckDB
     * does the same by itself for a table's rows.
     */
    QueryBlock contenders(QueryBlock groups, List<Entry> order, Page page) {
        List<Expr> values = order.stream()
                .map(entry -> groups.fields().get(entry.field()).value())
                .toList();
        if (progress.hasFewRows()
                || progress.readsOuterRows()
                || page.count() == 0
                || page.count() + page.offset() > LONGEST_PAGE
                || !(values.get(0).kind().isNumber() || values.get(0).kind().isTemporal())
                || values.stream().skip(1).noneMatch(value -> value.kind() == Kind.TEXT)) {
            return groups;
        }
        String alias = progress.newAlias();
        QueryBlock rows = groups.nested(alias);
        Expr first = rows.fields().get(order.get(0).field()).value();
        SortKey key = SortKey.of(first, Keys.order(first), order.get(0).descending());
        String last = "(SELECT " + key.sql() + " FROM " + alias + " ORDER BY " + key + " LIMIT 1 OFFSET "
                + (page.count() + page.offset() - 1) + ")";
        String rest = " FROM (WITH " + alias + " AS MATERIALIZED (" + groups.selectCarriers() + ") SELECT * FROM "
                + alias + " WHERE " + Sql.infix(key.sql(), key.descending() ? "<" : ">", last) + " IS NOT TRUE) AS "
                + alias;
        return new QueryBlock("", rows.fields(), rest, rows.order(), false, false, rows.dependencies());
    }

    /** Ties then come in the reverse order of the table's key. */
    private boolean readsIndexBackwards(QueryBlock rows, Entry last) {
        Expr value = rows.fields().get(last.field()).value();
        StoredScan scan = progress.scanOf(value);
        return last.descending() && scan != null && scan.isIndexed((ColumnRef) value.term(), false);
    }

    /** Picks the page's rows first, and computes the select list for them alone. */
    private QueryBlock paged(QueryBlock rows, Page page) {
        Predicate<Expr> late = value -> value.isScalar() && !value.isColumn() && value.readsRows();
        if (rows.values().stream().noneMatch(late) || progress.hasFewRows()) {
            return rows.limit(page);
        }
        Map<String, Expr> needed = new LinkedHashMap<>();
        for (Expr value : rows.values()) {
            Predicate<Expr> isLeaf = part -> part.isColumn() || !late.test(value);
            leaves(value, isLeaf).forEach(leaf -> needed.putIfAbsent(leaf.carrier(), leaf));
        }
        QueryBlock picked = rows.withFields(needed.values().stream()
                        .map(value -> new Field("", value, null))
                        .toList())
                .limit(page)
                .nested(progress.newAlias());
        Map<String, Expr> columns = new HashMap<>();
        needed.keySet()
                .forEach(sql ->
                        columns.put(sql, picked.fields().get(columns.size()).value()));
        UnaryOperator<Expr> read = leaf -> {
            Expr column = Objects.requireNonNull(columns.get(leaf.carrier()));
            return leaf.carriedBy(column.carrier())
                    .withShown(column.shown())
                    .withLetters(leaf.letters())
                    .withTerm(
                            column.term() instanceof ColumnRef reference
                                    ? new ColumnRef(reference.table(), reference.name(), leaf.isTableColumn())
                                    : column.term());
        };
        List<Field> fields = rows.fields().stream()
                .map(field -> field.with(
                        late.test(field.value())
                                ? field.value().rewrite(part -> part.isColumn() ? read.apply(part) : null)
                                : read.apply(field.value())))
                .toList();
        return new QueryBlock("", fields, picked.rest(), picked.order(), false, false, rows.dependenciesOf(fields))
                .limit(new Page(page.count(), 0));
    }

    private static Stream<Expr> leaves(Expr value, Predicate<Expr> isLeaf) {
        return isLeaf.test(value)
                ? Stream.of(value)
                : value.term().arguments().stream().flatMap(argument -> leaves(argument, isLeaf));
    }
}
