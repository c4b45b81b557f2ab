package dev.sideduck.replicator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.testkit.RunSql;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares a stored table with the source's by having each database print its values, so that no codec is involved. */
public final class StoredValues {
    /** How each side prints a column, and what makes the two texts comparable. */
    private record Printing(String mysql, String duckDb, UnaryOperator<String> normalize) {}

    private StoredValues() {}

    /** Returns the row count. */
    public static long assertEqual(Connection mysql, Connection duckDb, StoredTable table) {
        TableName name = table.schema().name();
        RunSql.execute(mysql, "SET time_zone = '+00:00'");
        List<String> stored = RunSql.column(duckDb, "SELECT column_name FROM (DESCRIBE " + table.sqlName() + ")");
        assertThat(stored)
                .isEqualTo(table.schema().columns().stream().map(Column::name).toList());
        if (!table.omitsColumns()) {
            assertThat(stored)
                    .as("columns of %s", name)
                    .isEqualTo(RunSql.column(mysql, "SHOW COLUMNS FROM " + name.quoted()));
        }
        List<Printing> printings = table.schema().columns().stream()
                .map(column -> printing(column, table))
                .toList();
        List<String> expected = rows(mysql, printings, Printing::mysql, name.quoted());
        List<String> actual = rows(duckDb, printings, Printing::duckDb, table.sqlName());
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            if (!expected.get(i).equals(actual.get(i))) {
                assertThat(shorten(actual.get(i)))
                        .as("sorted row %d of %s, of %d against MySQL's %d", i, name, actual.size(), expected.size())
                        .isEqualTo(shorten(expected.get(i)));
            }
        }
        assertThat(actual.size()).as("rows of %s", name).isEqualTo(expected.size());
        for (TextFact fact : table.textFacts()) {
            assertThat(RunSql.value(
                            duckDb,
                            "SELECT count(*) FROM " + table.sqlName() + " WHERE "
                                    + fact.kind().isBrokenBy(DuckSql.identifier(fact.column()))))
                    .as("values of %s that go against %s", name, fact)
                    .isEqualTo("0");
        }
        return actual.size();
    }

    private static String shorten(String row) {
        return row.length() < 3000 ? row : row.substring(0, 3000) + "... hash " + row.hashCode();
    }

    private static List<String> rows(
            Connection connection, List<Printing> printings, Function<Printing, String> side, String table) {
        String sql = printings.stream().map(side).collect(Collectors.joining(", ", "SELECT ", " FROM " + table));
        return RunSql.rows(connection, sql).stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> row.get(i) == null
                                ? "NULL"
                                : "'" + printings.get(i).normalize().apply(row.get(i)) + "'")
                        .collect(Collectors.joining(" | ")))
                .sorted()
                .toList();
    }

    private static Printing printing(Column column, StoredTable table) {
        String m = TableName.quote(column.name());
        String d = DuckSql.identifier(column.name());
        String mysqlText = "CONVERT(" + m + " USING utf8mb4)";
        String duckText = d + "::VARCHAR";
        ColumnType type = column.type();
        if (type instanceof ColumnType.Int || type instanceof ColumnType.Year || type instanceof ColumnType.Bit) {
            return new Printing("CONCAT(" + m + " + 0)", duckText, text -> text);
        } else if (type instanceof ColumnType.Floating) {
            return new Printing(
                    m + " * 1e0", d + "::DOUBLE::VARCHAR", text -> Double.toString(Double.parseDouble(text)));
        } else if (type instanceof ColumnType.Decimal decimal) {
            String wide = d + ".unscaled::VARCHAR || 'e-' || " + d + ".scale";
            return new Printing(
                    mysqlText,
                    decimal.exceedsDuckDb() && decimal.scale() > 0 ? wide : duckText,
                    text -> new BigDecimal(text).toPlainString());
        } else if (type instanceof ColumnType.Labelled labelled
                && !(type instanceof ColumnType.LabelSet)
                && labelled.labels().contains("")) {
            return new Printing("CONCAT(" + mysqlText + ", SPACE(" + m + " + 0 = 0))", duckText, text -> text);
        } else if (type instanceof ColumnType.Binary) {
            return new Printing("HEX(" + m + ")", "hex(" + d + ")", text -> text);
        } else if (type instanceof ColumnType.Geometry) {
            return new Printing(
                    "HEX(" + m + ")",
                    "CASE WHEN " + d + " IS NOT NULL THEN coalesce(" + d + ".srid || ':' || hex(ST_AsWKB(" + d
                            + ".shape)), '') END",
                    StoredValues::geometry);
        } else if (type instanceof ColumnType.Vector) {
            return new Printing("HEX(" + m + ")", duckText, StoredValues::vector);
        } else if (type instanceof ColumnType.Time) {
            return new Printing(mysqlText, "epoch_us(" + d + ")::VARCHAR", StoredValues::micros);
        } else if (!table.datesAsText().contains(column.name())
                && (type instanceof ColumnType.Date
                        || type instanceof ColumnType.DateTime
                        || type instanceof ColumnType.Timestamp)) {
            return new Printing(mysqlText, duckText, StoredValues::dateTime);
        }
        return new Printing(mysqlText, duckText, text -> text);
    }

    private static String dateTime(String text) {
        return text.matches("[-0:. ]*")
                ? "-infinity"
                : text.replace("+00", "").replaceAll("(\\.\\d*?)0+$", "$1").replaceAll("\\.$", "");
    }

    private static String micros(String text) {
        String[] parts = text.replace("-", "").split(":", -1);
        if (parts.length == 1) {
            return text;
        }
        long micros = (Long.parseLong(parts[0]) * 60 + Long.parseLong(parts[1])) * 60_000_000
                + new BigDecimal(parts[2]).movePointRight(6).longValueExact();
        return Long.toString(text.startsWith("-") ? -micros : micros);
    }

    private static String geometry(String text) {
        return text.isEmpty() || text.contains(":")
                ? text
                : Integer.toUnsignedString(Integer.reverseBytes(HexFormat.fromHexDigits(text, 0, 8))) + ":"
                        + text.substring(8);
    }

    private static String vector(String text) {
        List<Float> floats = new ArrayList<>();
        if (text.startsWith("[")) {
            text.substring(1, text.length() - 1)
                    .lines()
                    .flatMap(line -> List.of(line.split(", ", -1)).stream())
                    .forEach(value -> floats.add(Float.parseFloat(value)));
        } else {
            for (ByteBuffer bytes =
                            ByteBuffer.wrap(HexFormat.of().parseHex(text)).order(ByteOrder.LITTLE_ENDIAN);
                    bytes.hasRemaining(); ) {
                floats.add(bytes.getFloat());
            }
        }
        return floats.toString();
    }
}
