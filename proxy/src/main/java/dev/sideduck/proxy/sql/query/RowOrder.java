package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order of a query's rows. Rows move in the copy when they change, and DuckDB's threads pick among ties by chance, so
 * every sort goes on until the rows are told apart. Rows that agree in all the keys agree in all their values.
 *
 * @param asked what ORDER BY demands
 * @param natural the order in which MySQL's usual plan finds the rows, such as that of a table's key
 */
record RowOrder(List<SortKey> asked, List<SortKey> natural) {
    static final RowOrder NONE = new RowOrder(List.of(), List.of());
    /** More keys than this are passed on as one, so that nested joins cannot multiply them. */
    private static final int MOST_KEYS = 16;

    /**
     * A DuckDB value, which is no literal, and its direction.
     *
     * @param column set if it tells apart all the values of this column that differ under its collation
     * @param numbers whether it is an integer that numbers the rows of a table
     */
    record SortKey(String sql, boolean descending, @Nullable String column, boolean numbers) {
        static SortKey ascending(String sql) {
            return new SortKey(sql, false, null, false);
        }

        static SortKey rowNumber(String sql) {
            return new SortKey(sql, false, null, true);
        }

        static SortKey of(Expr value, String sql, boolean descending) {
            return new SortKey(sql, descending, value.isColumn() ? value.carrier() : null, false);
        }

        SortKey reversed() {
            return new SortKey(sql, !descending, column, numbers);
        }

        @Override
        public String toString() {
            return descending ? sql + " DESC" : sql;
        }
    }

    static RowOrder of(List<SortKey> natural) {
        return new RowOrder(List.of(), natural);
    }

    /** For rows that have nothing but their values to tell them apart. */
    static List<SortKey> byBytes(List<Expr> columns) {
        return columns.stream()
                .filter(RowOrder::sorts)
                .map(value -> SortKey.ascending(value.carrier()))
                .toList();
    }

    /** For columns whose values differ under their collations. It sorts letters and digits as an index would. */
    static List<SortKey> byValues(List<Expr> columns) {
        return columns.stream()
                .filter(RowOrder::sorts)
                .map(value -> SortKey.of(
                        value, (value.kind() == Kind.TEXT ? Keys.cheaplyOrdered(value) : value).carrier(), false))
                .toList();
    }

    private static boolean sorts(Expr value) {
        return value.kind() != Kind.NULL
                && (value.kind() != Kind.OPAQUE || value.type() instanceof ColumnType.Address)
                && value.constant() == null;
    }

    List<SortKey> keys() {
        Map<String, SortKey> keys = new LinkedHashMap<>();
        Set<String> settled = new HashSet<>();
        Stream.concat(asked.stream(), natural.stream())
                .filter(key -> key.column() == null || settled.add(key.column()))
                .forEach(key -> keys.putIfAbsent(key.sql(), key));
        return List.copyOf(keys.values());
    }

    /** An integer that sorts as the rows do, if the order is that simple. */
    @Nullable
    String rowNumber() {
        List<SortKey> keys = keys();
        return keys.size() == 1 && keys.get(0).numbers() && !keys.get(0).descending()
                ? keys.get(0).sql()
                : null;
    }

    /** The order of a join, which reads these rows in its outer loop. */
    RowOrder then(RowOrder inner) {
        return of(BoundFrom.concat(keys(), inner.keys()));
    }

    RowOrder withoutAsked() {
        return of(natural);
    }

    /** The same order in a query that reads these rows, given its names for the keys and for the fields. */
    RowOrder map(Map<String, String> names) {
        UnaryOperator<List<SortKey>> read = keys -> keys.stream()
                .map(key -> new SortKey(
                        Objects.requireNonNull(names.get(key.sql())),
                        key.descending(),
                        names.get(key.column()),
                        key.numbers()))
                .toList();
        return new RowOrder(read.apply(asked), read.apply(natural));
    }

    RowOrder compact() {
        return natural.size() <= MOST_KEYS
                ? this
                : new RowOrder(asked, List.of(SortKey.ascending(of(natural).position())));
    }

    /** A BLOB, never NULL, that sorts as the rows do. */
    String position() {
        // Without a text among its keys, DuckDB may make a BIGINT instead.
        return keys().stream()
                .map(key -> key.sql() + (key.descending() ? ", 'DESC NULLS LAST', " : ", 'ASC NULLS FIRST', "))
                .collect(Collectors.joining("", "create_sort_key(", "'', 'ASC NULLS FIRST')"));
    }

    /** Empty, or the clause with a space before it. */
    String orderBy() {
        return keys().isEmpty()
                ? ""
                : keys().stream().map(SortKey::toString).collect(Collectors.joining(", ", " ORDER BY ", ""));
    }
}
