package dev.sideduck.proxy.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Estimates about stored tables, which choose between forms of a query that have the same answer. They come from what
 * DuckDB keeps anyway, so asking costs no scan.
 */
public final class Statistics {
    /** Takes every table for empty. */
    public static final Statistics NONE = new Statistics(sql -> List.of());

    private final Function<String, List<Long>> copy;
    private final Cache<String, List<Long>> known = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofSeconds(30))
            .build();

    /** Bounds of a column's values: integers, or microseconds since 1970. */
    public record Range(long lowest, long highest) {}

    /** Takes what runs a query on the copy, usually through {@link #read}. */
    public Statistics(Function<String, List<Long>> copy) {
        this.copy = copy;
    }

    /** The numbers in a query's first row, up to a NULL. There are none if its table is gone, or private to a session. */
    public static List<Long> read(Connection duckDb, String sql) {
        List<Long> numbers = new ArrayList<>();
        try (java.sql.Statement statement = duckDb.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            int columns = row.next() ? row.getMetaData().getColumnCount() : 0;
            for (int i = 1; i <= columns && row.getObject(i) != null; i++) {
                numbers.add(row.getLong(i));
            }
            return numbers;
        } catch (SQLException e) {
            return List.of();
        }
    }

    public long rows(StoredTable table) {
        List<Long> count = known.get("SELECT count(*) FROM " + storedName(table), copy);
        return count.isEmpty() ? 0 : count.get(0);
    }

    public long distinctValues(StoredTable table, String column) {
        List<Long> count = ask(table, column, "TRY_CAST(s.approx_unique AS BIGINT)");
        return count.isEmpty() ? rows(table) : count.get(0);
    }

    /** Empty unless the column holds integers, or dates other than zero. */
    public Optional<Range> range(StoredTable table, String column, boolean temporal) {
        String number = temporal ? "epoch_us(TRY_CAST(s.%s AS TIMESTAMP))" : "TRY_CAST(s.%s AS BIGINT)";
        List<Long> ends = ask(table, column, number.replace("%s", "min") + ", " + number.replace("%s", "max"));
        return ends.size() < 2 ? Optional.empty() : Optional.of(new Range(ends.get(0), ends.get(1)));
    }

    private List<Long> ask(StoredTable table, String column, String list) {
        return known.get(
                "SELECT " + list + " FROM (SELECT stats(" + DuckSql.identifier(column) + ") AS s FROM "
                        + (table.visibleRows() == null ? table.sqlNameWithPaths() : storedName(table)) + " LIMIT 1)",
                copy);
    }

    /** The whole table stands in for a query over it, of which DuckDB keeps nothing. */
    private static String storedName(StoredTable table) {
        return table.visibleRows() == null ? table.sqlName() : DuckSql.table(table.storedName());
    }
}
