package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.DateText;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import java.util.List;
import java.util.Set;

/** Spares a page or a maximum the rows whose integer or date is too low to be on it. */
final class KeyBounds {
    static final long FEWEST_ROWS = 50_000;
    /** How many rows are expected above the bound for each that is wanted, since a condition may reject most. */
    static final long MARGIN = 100;

    private KeyBounds() {}

    /**
     * For {@code ORDER BY key DESC LIMIT n} and {@code MAX(key)}. Rows are stored in rising order, so without a bound each row displaces
     * the best so far. Statistics suggest the bound, and it applies only if the query finds enough rows above it.
     */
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
        long highest = conditions.stream()
                .mapToLong(condition -> ceiling(condition, column, temporal))
                .reduce(range.highest(), Math::min);
        if (highest < range.lowest()) {
            return conditions;
        }
        long guess = Math.max(range.lowest(), highest - (long) (share * ((double) range.highest() - range.lowest())));
        String bound = temporal ? Sql.cast(Sql.call("make_timestamp", guess), type(key)) : Sql.cast(guess, type(key));
        String lowest = Sql.cast(
                temporal ? "'-infinity'" : key.unsigned() ? "0" : Long.toString(-1L << (bits(key) - 1)), type(key));
        String enough = "(SELECT " + Sql.when("count(*) >= " + wanted, bound, lowest) + " FROM " + tables.sql()
                + SelectBinder.where(BoundFrom.concat(
                        conditions, List.of(Expr.bool(Sql.infix(column.sql(), ">=", bound), false))))
                + ")";
        return BoundFrom.concat(conditions, List.of(Expr.bool(Sql.infix(column.sql(), ">=", enough), false)));
    }

    /** The constant above which a condition lets no key pass, as in the later pages of {@code WHERE id < ?}. */
    private static long ceiling(Expr condition, ColumnRef key, boolean temporal) {
        List<Expr> operands = condition.term().arguments();
        Value limit = condition.calls(Set.of("<", "<=", "BETWEEN"))
                        && operands.get(0).term().equals(key)
                ? operands.get(operands.size() - 1).constant()
                : null;
        String text = limit instanceof Value.Text own
                ? own.value()
                : limit instanceof Value.DateTime time
                        ? time.text()
                        : limit instanceof Value.Date date
                                ? date.text()
                                : limit instanceof Value.Int number
                                        ? number.value().toString()
                                        : "";
        if (!temporal) {
            return text.matches("-?\\d{1,18}") ? Long.parseLong(text) : Long.MAX_VALUE;
        }
        DateFields date = DateText.dateTime(text);
        return date == null || date.hasZeroPart() || date.isImpossible() ? Long.MAX_VALUE : date.epochMicros();
    }

    static boolean isLocal(Expr condition, StoredScan scan) {
        return condition.isScalar()
                && condition.columns().stream()
                        .allMatch(column -> column.table().equals(scan.alias()));
    }

    /** Whether the conditions leave too few rows for a second scan to pay. */
    static boolean picksFewRows(List<Expr> conditions, StoredScan scan) {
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
