package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A translated query whose select list is still open, so that its reader can ask for keys or converted values without
 * another level of nesting.
 *
 * @param with the WITH clause, if any
 * @param rest from FROM to the end
 * @param merges whether MySQL would merge it into an outer query, rather than store its rows first
 */
record Rows(
        String with, List<Field> fields, String rest, boolean limited, boolean merges, List<Dependency> dependencies) {
    /** A column to sort by, counted from zero. */
    record Sort(int column, boolean descending) {}

    static Rows of(List<Field> fields, String rest) {
        return new Rows("", fields, rest, false, false, List.of());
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

    /** The query that {@link #fieldsOf} reads. DuckDB drops the texts that nothing asks for. */
    String selectCarriers() {
        StringBuilder texts = new StringBuilder();
        for (int i = 0; i < fields.size(); i++) {
            String shown = fields.get(i).value().shown();
            texts.append(shown == null ? "" : ", " + shown + " AS s" + i);
        }
        return with + "SELECT " + aliased(values().stream().map(Expr::carrier).toList()) + texts + rest;
    }

    private static String aliased(List<String> list) {
        return IntStream.range(0, list.size())
                .mapToObj(i -> list.get(i) + " AS c" + i)
                .collect(Collectors.joining(", "));
    }

    /** The fields, as read from a table that has their carriers for columns. */
    List<Field> fieldsOf(String alias) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> {
                    Expr value = fields.get(i).value();
                    return fields.get(i)
                            .with(value.carriedBy(alias + ".c" + i)
                                    .withShown(value.shown() == null ? null : alias + ".s" + i));
                })
                .toList();
    }

    List<Dependency> dependenciesOf(String alias) {
        Map<String, String> renamed = new HashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            renamed.put(fields.get(i).id(), alias + ".c" + i);
        }
        Function<Set<String>, Set<String>> rename = ids ->
                ids.stream().filter(renamed::containsKey).map(renamed::get).collect(Collectors.toSet());
        return dependencies.stream()
                .filter(dependency -> renamed.keySet().containsAll(dependency.from()))
                .map(dependency -> new Dependency(rename.apply(dependency.from()), rename.apply(dependency.to())))
                .toList();
    }

    /** The same rows, read from a subquery, so that every field is a plain column. */
    Rows nested(String alias) {
        return over(selectCarriers(), alias);
    }

    private Rows over(String query, String alias) {
        return new Rows("", fieldsOf(alias), " FROM (" + query + ") AS " + alias, false, merges, dependenciesOf(alias));
    }

    Rows withFields(List<Field> others) {
        return new Rows(with, others, rest, limited, merges, dependencies);
    }

    /** Takes plain columns. Of the rows that are equal in the first so many, one stays. */
    Rows distinct(int count, String alias) {
        List<String> carriers = values().stream().map(Expr::carrier).toList();
        List<String> keys = values().stream().limit(count).map(Rows::key).toList();
        String on = keys.equals(carriers) ? "" : "ON (" + String.join(", ", keys) + ") ";
        return withFields(fields.stream()
                        .map(field -> field.with(field.value().withShown(null)))
                        .toList())
                .stored()
                .over("SELECT DISTINCT " + on + aliased(carriers) + rest, alias);
    }

    static String key(Expr value) {
        return value.kind() == Kind.NULL ? "CAST(NULL AS INTEGER)" : Keys.equality(value);
    }

    /** Takes plain columns. */
    Rows sorted(List<Sort> order) {
        List<String> keys = new ArrayList<>();
        for (Sort sort : order) {
            Expr value = fields.get(sort.column()).value();
            if (value.kind() != Kind.NULL) {
                keys.add(Keys.order(value) + (sort.descending() ? " DESC" : ""));
            }
        }
        return keys.isEmpty()
                ? this
                : new Rows(with, fields, rest + " ORDER BY " + String.join(", ", keys), limited, merges, dependencies);
    }

    /** Without an OFFSET, DuckDB 2.0 drops the LIMIT of an outer join whose other side it finds to be empty. */
    Rows limit(long count, long offset) {
        return new Rows(with, fields, rest + " LIMIT " + count + " OFFSET " + offset, true, false, dependencies);
    }

    Rows stored() {
        return new Rows(with, fields, rest, limited, false, dependencies);
    }
}
