package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import java.util.List;
import java.util.Set;

/**
 * Bounds the key of {@code ORDER BY key DESC LIMIT n} and {@code MAX(key)}. Rows are stored in rising order, so without a
 * bound each row displaces the best so far. Statistics suggest the bound, and it applies only if the query finds enough
 * rows above it.
 */
final class KeyBounds {
    private static final long FEWEST_ROWS = 50_000;
    /** How many rows are expected above the bound for each that is wanted, since a condition may reject most. */
    private static final long MARGIN = 100;

    private KeyBounds() {}

    /** The conditions, and if it pays one more that the wanted rows all meet. */
    static List<Expr> forHighest(long wanted, Expr key, BoundFrom tables, List<Expr> conditions) {
        StoredScan scan = tables.onlyScan();
        boolean temporal = key.kind().hasDate() && !key.isDateAsText();
        if (scan == null
                || !(key.term() instanceof ColumnRef column)
                || key.nullable()
                || !(temporal || key.type() instanceof ColumnType.Int)
                || !column.table().equals(scan.alias())
                || !conditions.stream().allMatch(condition -> isLocal(condition, scan))
                || scan.rows() < FEWEST_ROWS) {
            return conditions;
        }
        double share = (double) Math.max(wanted, 10) * MARGIN / scan.rows();
        Statistics.Range range = share > 0.1 || picksFewRows(conditions, scan)
                ? null
                : scan.range(column, temporal).orElse(null);
        if (range == null) {
            return conditions;
        }
        long guess = range.highest() - (long) (share * ((double) range.highest() - range.lowest()));
        String bound = temporal ? Sql.cast(Sql.call("make_timestamp", guess), type(key)) : Sql.cast(guess, type(key));
        String lowest = Sql.cast(
                temporal ? "'-infinity'" : key.unsigned() ? "0" : Long.toString(-1L << (bits(key) - 1)), type(key));
        String enough = "(SELECT " + Sql.when("count(*) >= " + wanted, bound, lowest) + " FROM " + tables.sql()
                + SelectBinder.where(BoundFrom.concat(
                        conditions, List.of(Expr.bool(Sql.infix(column.sql(), ">=", bound), false))))
                + ")";
        return BoundFrom.concat(conditions, List.of(Expr.bool(Sql.infix(column.sql(), ">=", enough), false)));
    }

    private static boolean isLocal(Expr condition, StoredScan scan) {
        return condition.isScalar()
                && condition.columns().stream()
                        .allMatch(column -> column.table().equals(scan.alias()));
    }

    /** The bound would then rarely apply. */
    private static boolean picksFewRows(List<Expr> conditions, StoredScan scan) {
        return conditions.stream()
                .filter(condition -> condition.calls(Set.of("=", "IN")))
                .flatMap(condition -> condition.columns().stream())
                .anyMatch(column -> scan.distinctValues(column) > MARGIN / 2);
    }

    private static int bits(Expr key) {
        int bytes = ((ColumnType.Int) key.type()).bytes();
        return Byte.SIZE * (bytes == 3 ? 4 : bytes);
    }

    private static String type(Expr key) {
        return key.type() instanceof ColumnType.Timestamp ? "TIMESTAMPTZ" : StoredForms.duckDbType(key.type());
    }
}
