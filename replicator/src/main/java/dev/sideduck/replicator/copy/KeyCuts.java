package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.source.Queries;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** Values of a key's first column that lie evenly between its least and greatest, as MySQL literals. */
final class KeyCuts {
    private static final BigInteger KEYS_PER_LANE = BigInteger.valueOf(RowBatch.ROW_GROUP);
    private static final int LEAST_STRING_KEYS = 100_000;
    private static final String DIGITS_AND_LETTERS = "0123456789abcdefghijklmnopqrstuvwxyz";

    private KeyCuts() {}

    /** None for a small table, or a key of another type than an integer or a string. */
    static List<String> of(Connection source, TableLayout layout, int mostLanes) throws SQLException {
        ColumnType type = layout.key().get(0).definition().type();
        String column = TableName.quote(layout.key().get(0).name());
        String from = " FROM " + layout.source().name().quoted();
        boolean isText = type instanceof ColumnType.Text;
        if (type instanceof ColumnType.Int) {
            List<String> ends = Queries.rows(source, "SELECT MIN(" + column + "), MAX(" + column + ")" + from)
                    .get(0);
            return ends.get(0).isEmpty()
                    ? List.of()
                    : ofIntegers(new BigInteger(ends.get(0)), new BigInteger(ends.get(1)), mostLanes);
        } else if (mostLanes == 1
                || !(isText || type instanceof ColumnType.Binary)
                || Queries.rows(source, "SELECT 1" + from + " LIMIT 1 OFFSET " + LEAST_STRING_KEYS)
                        .isEmpty()) {
            return List.of();
        }
        String hex = isText ? "HEX(CONVERT(%s USING utf8mb4))" : "HEX(%s)";
        List<String> ends = Queries.rows(
                        source,
                        "SELECT " + hex.formatted("MIN(" + column + ")") + ", " + hex.formatted("MAX(" + column + ")")
                                + from)
                .get(0);
        return ofStrings(HexFormat.of().parseHex(ends.get(0)), HexFormat.of().parseHex(ends.get(1)), isText, mostLanes);
    }

    private static List<String> ofIntegers(BigInteger least, BigInteger greatest, int mostLanes) {
        BigInteger spread = greatest.subtract(least);
        int wanted =
                spread.divide(KEYS_PER_LANE).min(BigInteger.valueOf(mostLanes)).intValue();
        // A lane left over would be read by one thread while the others rest.
        BigInteger lanes =
                BigInteger.valueOf(wanted > CopyWorkers.COUNT ? wanted - wanted % CopyWorkers.COUNT : wanted);
        return IntStream.range(1, lanes.intValue())
                .mapToObj(lane -> least.add(spread.divide(lanes).multiply(BigInteger.valueOf(lane)))
                        .toString())
                .toList();
    }

    /** Cuts at the first byte in which the two differ, which suits UUIDs and hashes. In text it must be a digit or a letter. */
    static List<String> ofStrings(byte[] least, byte[] greatest, boolean isText, int mostLanes) {
        int at = Arrays.mismatch(least, greatest);
        if (at < 0 || at == Math.min(least.length, greatest.length)) {
            return List.of();
        }
        int low = isText ? DIGITS_AND_LETTERS.indexOf(Character.toLowerCase(least[at] & 0xff)) : least[at] & 0xff;
        int high =
                isText ? DIGITS_AND_LETTERS.indexOf(Character.toLowerCase(greatest[at] & 0xff)) : greatest[at] & 0xff;
        int lanes = low < 0 ? 1 : Math.min(mostLanes, high - low + 1);
        List<String> cuts = new ArrayList<>();
        for (int lane = 1; lane < lanes; lane++) {
            int place = low + (high - low + 1) * lane / lanes;
            int value = isText ? DIGITS_AND_LETTERS.charAt(place) : place;
            byte[] cut = Arrays.copyOf(least, at + 1);
            cut[at] = (byte) (isText && Character.isUpperCase(greatest[at]) ? Character.toUpperCase(value) : value);
            cuts.add((isText ? "_utf8mb4" : "_binary") + " X'" + HexFormat.of().formatHex(cut) + "'");
        }
        return cuts;
    }
}
