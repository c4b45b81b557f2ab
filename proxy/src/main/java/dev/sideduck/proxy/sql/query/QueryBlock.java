package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A translated query whose select list and order are still open, so that its reader can ask for keys or converted values
 * without another level of nesting, and nothing is sorted unless a client or a LIMIT sees the order.
 *
 * @param with the WITH clause, if any
 * @param rest from FROM to the end
 * @param merges whether MySQL would merge it into an outer query, rather than store its rows first
 */
record QueryBlock(
        String with,
        List<Field> fields,
        String rest,
        RowOrder order,
        boolean limited,
        boolean merges,
        List<Dependency> dependencies) {
    QueryBlock {
        order = order.compact();
    }

    static QueryBlock of(List<Field> fields, String rest, RowOrder order) {
        return new QueryBlock("", fields, rest, order, false, false, List.of());
    }

    /** Takes plain columns, whose values are all that tells the rows apart. */
    static QueryBlock unordered(List<Field> fields, String rest) {
        return of(
                fields,
                rest,
                RowOrder.of(RowOrder.byBytes(fields.stream().map(Field::value).toList())));
    }

    List<Expr> values() {
        return fields.stream().map(Field::value).toList();
    }

    String select(List<String> list) {
        return with + "SELECT " + aliased(list) + rest;
    }

    String select(Function<Expr, String> column) {
        return select(values().stream().map(column).toList());
    }

    /** The query whose rows a client gets. */
    String selectInOrder(Function<Expr, String> column) {
        return select(column) + (limited || order.asked().isEmpty() ? "" : order.orderBy());
    }

    /** The query that {@link #fieldsOf} and {@link #orderOf} read. DuckDB drops the columns that nothing asks for. */
    String selectCarriers() {
        StringBuilder more = new StringBuilder();
        for (int i = 0; i < fields.size(); i++) {
            String shown = fields.get(i).value().shown();
            more.append(shown == null ? "" : ", " + shown + " AS s" + i);
        }
        orderColumns().forEach((sql, name) -> more.append(name.startsWith("o") ? ", " + sql + " AS " + name : ""));
        return with + "SELECT " + aliased(values().stream().map(Expr::carrier).toList()) + more + rest;
    }

    static String aliased(List<String> list) {
        return IntStream.range(0, list.size())
                .mapToObj(i -> list.get(i) + " AS c" + i)
                .collect(Collectors.joining(", "));
    }

    /** The column that holds each sort key: that of a field, or else one of its own. */
    private Map<String, String> orderColumns() {
        Map<String, String> names = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            names.putIfAbsent(fields.get(i).id(), "c" + i);
        }
        int taken = names.size();
        for (RowOrder.SortKey key : BoundFrom.concat(order.asked(), order.natural())) {
            names.putIfAbsent(key.sql(), "o" + (names.size() - taken));
        }
        return names;
    }

    /** The fields, as read from a table that has their carriers for columns. */
    List<Field> fieldsOf(String alias) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> {
                    Expr value = fields.get(i).value();
                    return fields.get(i)
                            .with(value.carriedBy(new ColumnRef(alias, "c" + i, false))
                                    .withShown(value.shown() == null ? null : alias + ".s" + i));
                })
                .toList();
    }

    RowOrder orderOf(String alias) {
        Map<String, String> names = orderColumns();
        names.replaceAll((sql, name) -> alias + "." + name);
        return order.map(names);
    }

    /** What the dependencies say of other fields that hold the same values. */
    List<Dependency> dependenciesOf(List<Field> copies) {
        Map<String, String> renamed = new HashMap<>();
        for (int i = 0; i < copies.size(); i++) {
            renamed.put(fields.get(i).id(), copies.get(i).id());
        }
        Function<Set<String>, Set<String>> rename = ids ->
                ids.stream().filter(renamed::containsKey).map(renamed::get).collect(Collectors.toSet());
        return dependencies.stream()
                .filter(dependency -> renamed.keySet().containsAll(dependency.from()))
                .map(dependency -> new Dependency(rename.apply(dependency.from()), rename.apply(dependency.to())))
                .toList();
    }

    /** The same rows, read from a subquery, so that every field is a plain column. */
    QueryBlock nested(String alias) {
        List<Field> columns = fieldsOf(alias);
        return new QueryBlock(
                "",
                columns,
                " FROM (" + selectCarriers() + ") AS " + alias,
                orderOf(alias),
                false,
                merges,
                dependenciesOf(columns));
    }

    QueryBlock withFields(List<Field> others) {
        return new QueryBlock(with, others, rest, order, limited, merges, dependencies);
    }

    QueryBlock withOrder(RowOrder other) {
        return new QueryBlock(with, fields, rest, other, limited, merges, dependencies);
    }

    /** Without the fields after so many, which served only to sort by. */
    QueryBlock firstFields(int count) {
        return withFields(fields.subList(0, count));
    }

    static String key(Expr value) {
        return value.kind() == Kind.NULL ? "CAST(NULL AS INTEGER)" : Keys.equality(value);
    }

    /** Without an OFFSET, DuckDB 2.0 drops the LIMIT of an outer join whose other side it finds to be empty. */
    QueryBlock limit(Page page) {
        String limit = order.orderBy() + " LIMIT " + page.count() + " OFFSET " + page.offset();
        return new QueryBlock(
                with, fields, rest + limit, new RowOrder(order.keys(), List.of()), true, false, dependencies);
    }

    /** The numbers of a LIMIT. */
    record Page(long count, long offset) {}
}
