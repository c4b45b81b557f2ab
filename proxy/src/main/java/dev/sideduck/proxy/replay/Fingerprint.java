package dev.sideduck.proxy.replay;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Hashes of a result, which take no more memory for more rows.
 *
 * @param rowSet of the rows in any order
 * @param rowSequence of the rows in their order
 */
record Fingerprint(List<Field> fields, long rows, long rowSet, long rowSequence) {
    /** A sum of doubles depends on the order of the rows, in its last digits. */
    private static final MathContext DOUBLE_DIGITS = new MathContext(11);

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** A column, and a hash of its values in any order. */
    record Field(String label, boolean sortable, long values) {}

    static Fingerprint of(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        int width = columns.getColumnCount();
        boolean[] approximate = new boolean[width];
        for (int i = 0; i < width; i++) {
            approximate[i] = columns.getColumnType(i + 1) == Types.DOUBLE;
        }
        long[] values = new long[width];
        long rows = 0;
        long set = 0;
        long sequence = 0;
        for (; result.next(); rows++) {
            long row = 0;
            for (int i = 0; i < width; i++) {
                byte[] bytes = result.getBytes(i + 1);
                long cell = bytes == null ? -1 : hash(approximate[i] ? rounded(bytes) : bytes);
                values[i] += cell;
                row = mix(row, cell);
            }
            set += row;
            sequence = mix(sequence, row);
        }
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            boolean sortable = !Arrays.asList("JSON", "GEOMETRY", "VECTOR").contains(columns.getColumnTypeName(i + 1));
            fields.add(new Field(columns.getColumnLabel(i + 1), sortable, values[i]));
        }
        return new Fingerprint(fields, rows, set, sequence);
    }

    private static byte[] rounded(byte[] number) {
        return new BigDecimal(new String(number, US_ASCII), DOUBLE_DIGITS)
                .stripTrailingZeros()
                .toString()
                .getBytes(US_ASCII);
    }

    private static long hash(byte[] bytes) {
        long hash = bytes.length;
        for (byte b : bytes) {
            hash = mix(hash, b);
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        long mixed = (hash * 31 + value + 1) * MULTIPLIER;
        return mixed ^ (mixed >>> 29);
    }

    boolean matches(Fingerprint other, boolean inOrder) {
        return fields.size() == other.fields.size()
                && rows == other.rows
                && (inOrder ? rowSequence == other.rowSequence : rowSet == other.rowSet);
    }

    /** How the sidecar's result differs from this one of MySQL's, without any of their values. */
    String difference(Fingerprint sidecar) {
        if (fields.size() != sidecar.fields.size()) {
            return "MySQL gave " + fields.size() + " columns, Sideduck " + sidecar.fields.size();
        } else if (rows != sidecar.rows) {
            return "MySQL gave " + rows + " rows, Sideduck " + sidecar.rows;
        } else if (rowSet == sidecar.rowSet) {
            return "the rows come in another order";
        }
        List<String> differing = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).values() != sidecar.fields.get(i).values())
                .mapToObj(i -> (i + 1) + " (" + fields.get(i).label() + ")")
                .toList();
        return differing.isEmpty()
                ? "values are in other rows"
                : "other values in column " + String.join(", ", differing);
    }
}
