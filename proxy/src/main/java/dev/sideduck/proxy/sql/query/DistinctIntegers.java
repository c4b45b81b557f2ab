package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.AggregateCall;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * {@code COUNT(DISTINCT column)} as a bitmap for each group, where the column holds integers of a narrow range and the groups are
 * few. That is ten times as fast as a hash table. The range is an estimate, so values beyond it are listed apart.
 */
final class DistinctIntegers {
    /** For each aggregate that is used here, the one that merges its results. */
    static final Map<String, String> MERGED_BY = Map.of("bitstring_agg", "bit_or(%s)", "listagg", "listagg(%s, ',')");

    /** Each thread has its own bitmaps, outside DuckDB's account of memory. */
    private static final double MOST_BYTES = 16 << 20;

    private static final double BYTES_PER_ROW = 8;

    private DistinctIntegers() {}

    /** Null if a hash table serves better. */
    static @Nullable Expr count(Expr value, GroupedRows groups, Progress progress) {
        StoredScan scan = progress.scanOf(value);
        Statistics.Range range = scan == null || !(value.type() instanceof ColumnType.Int) || progress.hasFewRows()
                ? null
                : scan.range((ColumnRef) value.term(), false).orElse(null);
        if (range == null || Math.max(Math.abs((double) range.lowest()), Math.abs((double) range.highest())) > 0x1p60) {
            return null;
        }
        // New rows mostly have higher numbers.
        long highest = range.highest() + (range.highest() - range.lowest()) / 4 + Long.SIZE;
        double bytes = groups.mostGroups() * (highest - range.lowest()) / Byte.SIZE;
        if (bytes > Math.min(MOST_BYTES, BYTES_PER_ROW * progress.mostRows())) {
            return null;
        }
        String column = groups.input(value).sql();
        String within = column + " BETWEEN " + range.lowest() + " AND " + highest;
        String bits = groups.result(AggregateCall.of(
                "bitstring_agg",
                Sql.when(within, Sql.cast(column, "BIGINT")),
                Sql.cast(range.lowest(), "BIGINT"),
                Sql.cast(highest, "BIGINT")));
        String others = groups.result(
                AggregateCall.of("listagg", Sql.when("NOT (" + within + ")", Sql.cast(column, "VARCHAR")), "','"));
        return Expr.of(
                Sql.cast(
                        "coalesce(bit_count(" + bits + "), 0) + coalesce(list_unique(string_split(" + others
                                + ", ',')), 0)",
                        "BIGINT"),
                Types.bigint(21),
                false);
    }
}
