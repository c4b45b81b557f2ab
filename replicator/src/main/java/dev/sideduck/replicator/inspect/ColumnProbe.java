package dev.sideduck.replicator.inspect;

import static java.util.stream.Collectors.joining;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SqlText;
import dev.sideduck.mysql.schema.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Asks the table itself for what the dictionary shows inexactly. It cuts a FLOAT to six digits, ends a binary string at
 * its first zero byte, turns emoji into question marks and shows a TIMESTAMP in the zone of whoever defined it.
 */
final class ColumnProbe {
    private final Connection connection;
    private final String table;
    private final String column;

    ColumnProbe(Connection connection, TableName table, String column) {
        this.connection = connection;
        this.table = table.quoted();
        this.column = TableName.quote(column);
    }

    Column sharpen(Column shown) throws SQLException {
        Column exact = shown;
        if (shown.type() instanceof ColumnType.Labelled labelled
                && !labelled.doubtful().isEmpty()) {
            exact = exact.withType(resolveLabels(labelled));
        }
        if (shown.defaultValue() instanceof ColumnDefault.Constant constant && constant.text() != null) {
            exact = exact.withDefault(exactDefault(shown.type(), constant.text()));
        }
        return exact;
    }

    private ColumnDefault exactDefault(ColumnType type, String shown) throws SQLException {
        Optional<String> exact = Optional.of(shown);
        if (type instanceof ColumnType.Floating floating && Double.parseDouble(shown) != 0) {
            exact = askDefault("%s + 0e0").map(text -> SqlText.floating(Double.parseDouble(text), floating));
        } else if (type instanceof ColumnType.Timestamp && !shown.startsWith("0000")) {
            exact = askDefault("CONCAT(%s)");
        } else if (type instanceof ColumnType.Binary) {
            exact = askDefault("HEX(%s)");
        } else if ((type instanceof ColumnType.Text text && TypeText.mayBeGarbled(shown, text.collation()))
                || (type instanceof ColumnType.Labelled labelled
                        && TypeText.mayBeGarbled(shown, labelled.collation()))) {
            exact = askDefault("CONVERT(%s USING utf8mb4)");
        }
        return exact.<ColumnDefault>map(ColumnDefault.Constant::new).orElse(new ColumnDefault.Computed(shown));
    }

    /** An empty table has no row to ask. MySQL then answers beside an aggregate, and MariaDB through an outer join. */
    private Optional<String> askDefault(String expression) throws SQLException {
        List<String> answers = new ArrayList<>();
        String select = "SELECT " + expression.formatted("DEFAULT(" + column + ")");
        for (String sql : List.of(
                select + " FROM " + table + " LIMIT 1",
                select + ", COUNT(*) FROM " + table,
                select + " FROM (SELECT 1 AS `sideduck row`) AS o LEFT JOIN (SELECT " + column + " FROM " + table
                        + " LIMIT 1) AS t ON TRUE")) {
            SourceQuery.attempt(connection, sql, row -> {
                if (row.getString(1) != null) {
                    answers.add(row.getString(1));
                }
            });
            if (!answers.isEmpty()) {
                break;
            }
        }
        return answers.stream().findFirst();
    }

    /** Each round finds a row that uses some label still in doubt, so at most one round reads the whole table. */
    private ColumnType resolveLabels(ColumnType.Labelled type) throws SQLException {
        boolean set = type instanceof ColumnType.LabelSet;
        List<String> labels = new ArrayList<>(type.labels());
        Set<Integer> doubtful = new TreeSet<>(type.doubtful());
        String number = "CAST(" + column + " AS UNSIGNED)";
        int before;
        do {
            before = doubtful.size();
            String condition = doubtful.stream()
                    .map(index -> set ? number + " & " + BigInteger.ONE.shiftLeft(index) : number + " = " + (index + 1))
                    .collect(joining(" OR "));
            String sql = "SELECT %s, CONVERT(%s USING utf8mb4) FROM %s WHERE %s LIMIT 1"
                    .formatted(number, column, table, condition);
            SourceQuery.attempt(connection, sql, row -> {
                BigInteger value = new BigInteger(row.getString(1));
                List<Integer> indexes = set ? setBits(value) : List.of(value.intValue() - 1);
                String text = row.getString(2);
                List<String> texts = text == null ? List.of() : set ? List.of(text.split(",", -1)) : List.of(text);
                for (int i = 0; i < indexes.size() && texts.size() == indexes.size(); i++) {
                    if (doubtful.remove(indexes.get(i))) {
                        labels.set(indexes.get(i), texts.get(i));
                    }
                }
            });
        } while (!doubtful.isEmpty() && doubtful.size() < before);
        return set
                ? new ColumnType.LabelSet(List.copyOf(labels), Set.copyOf(doubtful), type.collation())
                : new ColumnType.Enumeration(List.copyOf(labels), Set.copyOf(doubtful), type.collation());
    }

    private static List<Integer> setBits(BigInteger value) {
        List<Integer> bits = new ArrayList<>();
        for (int bit = 0; bit < value.bitLength(); bit++) {
            if (value.testBit(bit)) {
                bits.add(bit);
            }
        }
        return bits;
    }
}
