package dev.sideduck.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Compares what two Connector/J connections answer, byte for byte as the text protocol sends it, so that nothing the
 * driver rounds or rejects can hide a difference.
 *
 * @param source the oracle
 * @param copy usually Sideduck's MySQL port
 */
public record SameAnswers(Connection source, Connection copy) {
    private static final int SHOWN_ROWS = 10;
    private static final int SHOWN_CHARACTERS = 600;

    /** Every base table of the source's database has the same rows in the copy. */
    public void assertSameDatabase(String database) {
        List<String> tables = RunSql.column(
                source, "SHOW FULL TABLES FROM " + RunSql.quote(database) + " WHERE Table_type = 'BASE TABLE'");
        if (tables.isEmpty()) {
            throw new AssertionError(database + " has no table to compare");
        }
        tables.forEach(table -> assertSameTable(database, table));
    }

    /** Reads the copy fresh, so the caller need not wait for replication. */
    public void assertSameTable(String database, String table) {
        assertSameRows("SELECT /*+ FRESH */ * FROM " + RunSql.quote(database) + "." + RunSql.quote(table));
    }

    /** The same rows in any order. Equal results of any size are compared in constant memory. */
    public void assertSameRows(String sql) {
        if (digest(source, sql) == digest(copy, sql)) {
            return;
        }
        Map<String, Integer> surplus = new HashMap<>();
        scan(source, sql, row -> surplus.merge(show(row), 1, SameAnswers::sumUnlessZero));
        scan(copy, sql, row -> surplus.merge(show(row), -1, SameAnswers::sumUnlessZero));
        StringJoiner message = new StringJoiner("\n", sql + "\ndiffered; on a second reading, in ", "");
        message.add(surplus.size() + " distinct rows:");
        surplus.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .limit(SHOWN_ROWS)
                .forEach(entry ->
                        message.add((entry.getValue() > 0 ? "  only in the source: " : "  only in the copy:   ")
                                + shorten(entry.getKey())));
        throw new AssertionError(message.toString());
    }

    /** The same rows in the same order. */
    public void assertSameOrderedRows(String sql) {
        List<String> expected = new ArrayList<>();
        List<String> actual = new ArrayList<>();
        scan(source, sql, row -> expected.add(show(row)));
        scan(copy, sql, row -> actual.add(show(row)));
        int row = Arrays.mismatch(expected.toArray(), actual.toArray());
        if (row >= 0) {
            throw new AssertionError(sql + "\ndiffers in row " + (row + 1) + ":\n  source: " + rowOrEnd(expected, row)
                    + "\n  copy:   " + rowOrEnd(actual, row));
        }
    }

    private static @Nullable Integer sumUnlessZero(Integer left, Integer right) {
        int sum = left + right;
        return sum == 0 ? null : sum;
    }

    private static String rowOrEnd(List<String> rows, int index) {
        return index < rows.size() ? shorten(rows.get(index)) : "(no more rows)";
    }

    private static String shorten(String row) {
        return row.length() > SHOWN_CHARACTERS ? row.substring(0, SHOWN_CHARACTERS) + "..." : row;
    }

    /** A sum of row hashes, which the order of rows does not change. */
    private static long digest(Connection connection, String sql) {
        long[] sum = {0};
        scan(connection, sql, row -> {
            long hash = 1;
            for (Optional<byte[]> cell : row) {
                hash = mix(hash + cell.map(SameAnswers::hash).orElse(-1L));
            }
            sum[0] += hash;
        });
        return sum[0];
    }

    private static long hash(byte[] bytes) {
        CRC32 high = new CRC32();
        CRC32C low = new CRC32C();
        high.update(bytes);
        low.update(bytes);
        return high.getValue() << 32 | low.getValue();
    }

    private static long mix(long value) {
        long spread = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L;
        return spread ^ (spread >>> 29);
    }

    private static String show(List<Optional<byte[]>> row) {
        return row.stream()
                .map(cell -> cell.map(SameAnswers::show).orElse("NULL"))
                .toList()
                .toString();
    }

    private static String show(byte[] cell) {
        String text = new String(cell, UTF_8);
        boolean readable = text.chars().noneMatch(c -> c == 0xFFFD || Character.isISOControl(c));
        return readable
                ? "'" + text.replace("'", "''") + "'"
                : "0x" + HexFormat.of().formatHex(cell);
    }

    private static void scan(Connection connection, String sql, Consumer<List<Optional<byte[]>>> sink) {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(Integer.MIN_VALUE);
            ResultSet result = statement.executeQuery(sql);
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Optional<byte[]>> row = new ArrayList<>(width);
                for (int column = 1; column <= width; column++) {
                    row.add(Optional.ofNullable(result.getBytes(column)));
                }
                sink.accept(row);
            }
        } catch (SQLException e) {
            throw RunSql.failure(sql, e);
        }
    }
}
