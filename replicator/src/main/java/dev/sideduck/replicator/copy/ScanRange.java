package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.TableLayout;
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

    /** Cuts the key into ranges that together cover it once, even if a collation puts the cuts in another order. */
    public static List<ScanRange> split(Connection source, TableLayout layout, Set<TextFact> textFacts, int mostLanes)
            throws SQLException {
        String column = TableName.quote(layout.key().get(0).name());
        List<String> cuts = KeyCuts.of(source, layout, mostLanes);
        List<ScanRange> ranges = new ArrayList<>();
        for (int i = 0; i <= cuts.size(); i++) {
            List<String> bounds = new ArrayList<>();
            cuts.subList(0, i).forEach(cut -> bounds.add(column + " >= " + cut));
            if (i < cuts.size()) {
                bounds.add(column + " < " + cuts.get(i));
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
