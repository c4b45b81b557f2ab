package dev.sideduck.replicator.compact;

import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds, in a sample of a table's JSON, the members that are worth a column of their own. */
final class CommonPaths {
    private static final int MOST_PER_TABLE = 12;
    private static final int MOST_DEPTH = 3;
    private static final int SAMPLE_PLACES = 8;
    private static final int ROWS_PER_PLACE = 128;
    // A member must be in one of this many documents.
    private static final int RAREST = 10;
    // In characters, on average. Values that seldom repeat hardly compress, so they must be shorter.
    private static final int LONGEST_REPEATED = 64;
    private static final int LONGEST_DISTINCT = 16;
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\p{L}\\p{N}_$@-]{1,64}");

    private CommonPaths() {}

    static boolean mayHaveAny(StoredTable table) {
        return table.schema().rowKey().isPresent()
                && table.pathColumns().size() < MOST_PER_TABLE
                && documents(table).findAny().isPresent();
    }

    /** A generated one may be computed anew for each reader. */
    private static Stream<Column> documents(StoredTable table) {
        return table.schema().columns().stream()
                .filter(column -> column.type() instanceof ColumnType.Json
                        && !(column.defaultValue() instanceof ColumnDefault.Generated));
    }

    /** Those that the table has no column for yet, the commonest first. */
    static List<PathColumn> missing(StoreConnection store, StoredTable table, long storedRows) {
        Map<PathColumn, List<String>> values = new LinkedHashMap<>();
        int documents = 0;
        for (Column column : documents(table).toList()) {
            List<String> sample = sample(store, table, column, storedRows);
            documents = Math.max(documents, sample.size());
            sample.forEach(document -> collect(JsonText.read(document), new PathColumn(column.name(), "$"), 0, values));
        }
        int leastCount = documents / RAREST;
        return values.entrySet().stream()
                .filter(path -> path.getValue().size() > leastCount
                        && isShort(path.getValue())
                        && !table.pathColumns().contains(path.getKey()))
                .sorted(Comparator.comparingInt(path -> -path.getValue().size()))
                .limit(MOST_PER_TABLE - table.pathColumns().size())
                .map(Map.Entry::getKey)
                .toList();
    }

    private static List<String> sample(StoreConnection store, StoredTable table, Column column, long storedRows) {
        String select = "SELECT %1$s::VARCHAR FROM %2$s WHERE rowid BETWEEN ? AND ? AND strlen(%1$s) < %3$d"
                .formatted(
                        DuckSql.identifier(column.name()),
                        DuckSql.table(store.tables().physical(table.storedName())),
                        RowBatch.LONG_ROW);
        List<String> documents = new ArrayList<>();
        for (int place = 1; place <= SAMPLE_PLACES; place++) {
            long end = storedRows * place / SAMPLE_PLACES;
            documents.addAll(store.query(select, row -> row.getString(1), end - ROWS_PER_PLACE, end - 1));
        }
        return documents;
    }

    private static void collect(Json value, PathColumn at, int depth, Map<PathColumn, List<String>> values) {
        if (value instanceof Json.Members object && depth < MOST_DEPTH) {
            object.members().forEach((key, member) -> {
                if (PLAIN_KEY.matcher(key).matches()) {
                    collect(member, new PathColumn(at.column(), at.path() + JsonPath.member(key)), depth + 1, values);
                }
            });
        } else if (value.isScalar() && depth > 0) {
            values.computeIfAbsent(at, path -> new ArrayList<>())
                    .add(value instanceof Json.Text text ? text.value() : ((Json.Literal) value).text());
        }
    }

    private static boolean isShort(List<String> values) {
        boolean repeats = new HashSet<>(values).size() <= values.size() / 2;
        return values.stream().mapToInt(String::length).average().orElseThrow()
                <= (repeats ? LONGEST_REPEATED : LONGEST_DISTINCT);
    }
}
