package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Compares what a reader finds in the lake with what MySQL holds.
 *
 * @param status the lake's, which has the tables' names
 */
record LakeOracle(MySqlServer server, JsonNode status) {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

    private record SourceColumn(String name, String type) {
        String select() {
            String column = RunSql.quote(name);
            if (type.matches(".*(binary|blob|point|linestring|polygon|collection|geometry|vector)")) {
                return "HEX(" + column + ")";
            }
            return switch (type) {
                case "float", "double" -> column + " * 1e0";
                case "bit", "year" -> "CAST(" + column + " AS UNSIGNED)";
                default -> "CAST(" + column + " AS CHAR CHARACTER SET utf8mb4)";
            };
        }

        String normal(String text) {
            if (text == null) {
                return null;
            } else if (type.matches("float|double")) {
                return Double.toString(Double.parseDouble(text) + 0.0);
            } else if (type.matches("(tiny|small|medium|big)?int|decimal|bit|year")) {
                return new BigDecimal(text).toPlainString();
            }
            return type.matches("datetime|timestamp") ? text.replaceFirst("\\.0+$|(\\.\\d*[1-9])0+$", "$1") : text;
        }

        String inLake(Map<String, Object> row) {
            Object value = row.get(name);
            Object text = type.matches("date|datetime|timestamp") ? row.get(name + "__text") : null;
            assertThat(row).containsKey(name);
            assertThat(value == null || text == null)
                    .as("%s has a date and a text", row)
                    .isTrue();
            return normal(show(value == null ? text : value));
        }
    }

    void assertEqual(String database, Function<TableIdentifier, List<Map<String, Object>>> reader) {
        try (Connection mysql = server.connect(database, "characterEncoding=UTF-8")) {
            RunSql.execute(mysql, "SET time_zone = '+00:00'");
            List<String> tables = RunSql.column(mysql, "SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'");
            assertThat(tables).isNotEmpty();
            for (String table : tables) {
                List<SourceColumn> columns = RunSql.rows(mysql, "SHOW COLUMNS FROM " + RunSql.quote(table)).stream()
                        .map(column ->
                                new SourceColumn(column.get(0), column.get(1).replaceFirst("(?s)[ (].*", "")))
                        .toList();
                List<String> actual = reader.apply(lakeName(database + "." + table)).stream()
                        .map(row -> checkColumns(row, columns))
                        .map(row -> line(columns, i -> columns.get(i).inLake(row)))
                        .sorted()
                        .toList();
                String select = columns.stream().map(SourceColumn::select).collect(Collectors.joining(", "));
                List<String> expected = RunSql.rows(mysql, "SELECT " + select + " FROM " + RunSql.quote(table)).stream()
                        .map(row -> line(columns, i -> columns.get(i).normal(row.get(i))))
                        .sorted()
                        .toList();
                int row = Arrays.mismatch(actual.toArray(), expected.toArray());
                if (row >= 0) {
                    throw new AssertionError("%s.%s has %d rows in the lake and %d in MySQL%n  lake:  %s%n  MySQL: %s"
                            .formatted(
                                    database,
                                    table,
                                    actual.size(),
                                    expected.size(),
                                    at(actual, row),
                                    at(expected, row)));
                }
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    private static Map<String, Object> checkColumns(Map<String, Object> row, List<SourceColumn> columns) {
        assertThat(row.keySet().stream()
                        .filter(name -> !name.endsWith("__text"))
                        .toList())
                .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
                .isEqualTo(columns.stream().map(SourceColumn::name).toList());
        // Trino shows names in lower case.
        Map<String, Object> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.putAll(row);
        return anyCase;
    }

    private static String line(List<SourceColumn> columns, IntFunction<String> value) {
        return IntStream.range(0, columns.size())
                .mapToObj(value)
                .map(text -> text == null ? "NULL" : "'" + text + "'")
                .collect(Collectors.joining(", "));
    }

    private static String at(List<String> rows, int index) {
        return index < rows.size() ? "%.2000s".formatted(rows.get(index)) : "(no more rows)";
    }

    private TableIdentifier lakeName(String table) {
        for (JsonNode entry : status.path("tables")) {
            if (entry.path("name").asText().equals(table)) {
                return TableIdentifier.of(entry.path("lake_name").asText().split("\\.", 2));
            }
        }
        throw new AssertionError(table + " is not in " + status);
    }

    /** As {@link SourceColumn#select} has MySQL show it. A list is a geometry's WKB and SRID, or a vector. */
    private static String show(Object value) {
        if (value instanceof ByteBuffer buffer) {
            return show(ByteBuffers.toByteArray(buffer));
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().withUpperCase().formatHex(bytes);
        } else if (value instanceof Float number) {
            return Double.toString(number);
        } else if (value instanceof OffsetDateTime time) {
            return show(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
        } else if (value instanceof LocalDateTime time) {
            return SECONDS.format(time);
        } else if (value instanceof List<?> list) {
            return list.size() == 2 && list.get(1) instanceof Long srid
                    ? littleEndian(srid.intValue()) + show(list.get(0))
                    : list.stream()
                            .map(part -> littleEndian(Float.floatToRawIntBits((Float) part)))
                            .collect(Collectors.joining());
        }
        return value == null ? null : value.toString();
    }

    private static String littleEndian(int value) {
        return "%08X".formatted(Integer.reverseBytes(value));
    }
}
