package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredPaths;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tests a costly condition on a text once for each of the column's distinct values, and then finds their rows by bytes. DuckDB
 * does as much for its own functions, but calls Java for every row.
 */
final class DistinctFilters {
    /** Beyond this, DuckDB stores no dictionary, and finding the distinct values costs as much as the condition. */
    private static final long MOST_VALUES = 30_000;

    private static final long FEWEST_ROWS_PER_VALUE = 50;
    private static final Set<String> TESTS = Set.of(
            "=",
            "<>",
            "<",
            "<=",
            ">",
            ">=",
            "IN",
            "BETWEEN",
            "LIKE",
            "REGEXP_LIKE",
            "NOT",
            "LOWER",
            "UPPER",
            "TRIM",
            "JSON_UNQUOTE");

    private DistinctFilters() {}

    static List<Expr> apply(List<Expr> conditions, BoundFrom tables, Progress progress) {
        // A table with generated columns may be read through a subquery that computes them anew.
        List<StoredScan> scans = tables.sources().stream()
                .filter(BoundFrom.Source::described)
                .flatMap(source -> Stream.ofNullable(source.scan()))
                .toList();
        if (progress.hasFewRows()
                || scans.stream().anyMatch(scan -> KeyBounds.picksFewRows(cheap(conditions, scan), scan))) {
            return conditions;
        }
        return conditions.stream()
                .map(written -> {
                    Expr condition = written.rewrite(StoredPaths::of);
                    Expr column = onlyColumn(condition);
                    StoredScan scan = column == null ? null : progress.scanOf(column);
                    return column != null && scan != null && scans.contains(scan) && pays(condition, column, scan)
                            ? throughValues(condition, column, scan, cheap(conditions, scan))
                            : written;
                })
                .toList();
    }

    private static @Nullable Expr onlyColumn(Expr value) {
        if (value.isColumn()) {
            return value;
        }
        return value.columns().size() != 1
                ? null
                : value.term().arguments().stream()
                        .filter(argument -> !argument.columns().isEmpty())
                        .findFirst()
                        .map(DistinctFilters::onlyColumn)
                        .orElse(null);
    }

    private static boolean pays(Expr condition, Expr column, StoredScan scan) {
        return (column.kind() == Kind.TEXT || column.kind() == Kind.JSON)
                && condition.isScalar()
                && Costs.callsJava(condition.sql())
                && (!column.nullable() || isNullForNull(condition))
                && scan.distinctValues((ColumnRef) column.term())
                        <= Math.min(MOST_VALUES, scan.rows() / FEWEST_ROWS_PER_VALUE);
    }

    private static boolean isNullForNull(Expr value) {
        List<Expr> arguments = value.term().arguments();
        return value.isColumn()
                || (value.calls(Set.of("AND", "OR"))
                        ? arguments.stream().allMatch(DistinctFilters::isNullForNull)
                        : value.calls(TESTS) && isNullForNull(arguments.get(0)));
    }

    private static List<Expr> cheap(List<Expr> conditions, StoredScan scan) {
        return conditions.stream()
                .filter(condition -> KeyBounds.isLocal(condition, scan) && !Costs.isHigh(condition.sql()))
                .toList();
    }

    /** No filter passes an OFFSET. */
    private static Expr throughValues(Expr condition, Expr column, StoredScan scan, List<Expr> others) {
        String values = "(SELECT DISTINCT " + column.carrier() + " FROM " + scan.sql() + SelectBinder.where(others)
                + " OFFSET 0) AS " + scan.alias();
        return Expr.bool(
                        Sql.infix(
                                column.carrier(),
                                "IN",
                                "(SELECT " + column.carrier() + " FROM " + values + " WHERE " + condition.sql() + ")"),
                        true)
                .withTerm(Subqueries.reading(Set.of(), List.of(column)));
    }
}
