package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.source.Queries;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * A range of a table's key, read in key order, and how far it has been read.
 *
 * @param bounds conditions on the first key column
 * @param lastKey MySQL literals; empty before the first row
 * @param step counts the commits
 */
public record ScanRange(
        int number,
        List<String> bounds,
        List<String> lastKey,
        long rows,
        long step,
        Set<TextFact> textFacts,
        boolean done) {
    private static final BigInteger KEYS_PER_LANE = BigInteger.valueOf(250_000);

    /** Whether MySQL can read the key's index in order from a given key on. */
    public static boolean canSeek(TableLayout layout) {
        List<Index.Part> parts = layout.source().rowKey().map(Index::parts).orElse(List.of());
        return !layout.key().isEmpty()
                && layout.key().stream()
                        .allMatch(column -> column.codec().keyLiteral().isPresent())
                && parts.stream()
                        .allMatch(part -> part.prefixLength() == 0
                                && part.descending() == parts.get(0).descending())
                && layout.source().engine().equalsIgnoreCase("InnoDB");
    }

    /** Cuts an integer key evenly. The outer ranges are open, so that together they cover every key. */
    public static List<ScanRange> split(Connection source, TableLayout layout, Set<TextFact> textFacts, int mostLanes)
            throws SQLException {
        LayoutColumn first = layout.key().get(0);
        String column = TableName.quote(first.name());
        BigInteger lowest = BigInteger.ZERO;
        BigInteger spread = BigInteger.ZERO;
        if (first.definition().type() instanceof ColumnType.Int) {
            List<String> ends = Queries.rows(
                            source,
                            "SELECT MIN(" + column + "), MAX(" + column + ") FROM "
                                    + layout.source().name().quoted())
                    .get(0);
            if (!ends.get(0).isEmpty()) {
                lowest = new BigInteger(ends.get(0));
                spread = new BigInteger(ends.get(1)).subtract(lowest);
            }
        }
        int count = spread.divide(KEYS_PER_LANE)
                .min(BigInteger.valueOf(mostLanes))
                .max(BigInteger.ONE)
                .intValue();
        BigInteger width = spread.divide(BigInteger.valueOf(count));
        List<ScanRange> ranges = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            List<String> bounds = new ArrayList<>();
            if (i > 0) {
                bounds.add(column + " >= " + lowest.add(width.multiply(BigInteger.valueOf(i))));
            }
            if (i < count - 1) {
                bounds.add(column + " < " + lowest.add(width.multiply(BigInteger.valueOf(i + 1L))));
            }
            ranges.add(new ScanRange(i, bounds, List.of(), 0, 0, textFacts, false));
        }
        return ranges;
    }

    /** What follows the table's name in the SELECT of the next rows. */
    public String nextRows(TableLayout layout, int limit) {
        List<String> columns = layout.key().stream()
                .map(column -> TableName.quote(column.name()))
                .toList();
        List<String> conditions = new ArrayList<>(bounds);
        if (!lastKey.isEmpty()) {
            // Spelt out, as MySQL does not seek on a comparison of rows.
            StringJoiner later = new StringJoiner(" OR ", "(", ")");
            String same = "";
            for (int i = 0; i < columns.size(); i++) {
                later.add(same + columns.get(i) + " > " + lastKey.get(i));
                same += columns.get(i) + " = " + lastKey.get(i) + " AND ";
            }
            conditions.add(later.toString());
        }
        return " FORCE INDEX ("
                + TableName.quote(layout.source().rowKey().orElseThrow().name()) + ")"
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
                + columns.stream().collect(Collectors.joining(", ", " ORDER BY ", " LIMIT " + limit));
    }

    public ScanRange advance(List<String> key, long moreRows, Set<TextFact> stillTrue, boolean finished) {
        return new ScanRange(number, bounds, key, rows + moreRows, step + 1, Set.copyOf(stillTrue), finished);
    }
}
