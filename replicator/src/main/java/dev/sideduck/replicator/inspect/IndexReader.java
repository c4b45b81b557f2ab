package dev.sideduck.replicator.inspect;

import static java.util.stream.Collectors.toSet;

import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads indexes. The one by which the server identifies rows comes first. */
final class IndexReader {
    private IndexReader() {}

    static Map<TableName, List<Index>> read(DictionaryRows dictionary, Map<TableName, List<DictionaryColumn>> columns)
            throws SQLException {
        Map<TableName, Map<String, Parts>> found = new HashMap<>();
        dictionary.forEachRow(
                "statistics",
                "index_name, non_unique, index_type, seq_in_index, column_name, sub_part, `collation`",
                "",
                (table, row) -> {
                    Index.Kind kind = kind(row);
                    found.computeIfAbsent(table, unused -> new LinkedHashMap<>())
                            .computeIfAbsent(row.getString("index_name"), name -> new Parts(kind, new TreeMap<>()))
                            .byPosition()
                            .put(
                                    row.getInt("seq_in_index"),
                                    new Index.Part(
                                            row.getString("column_name"),
                                            kind == Index.Kind.SPATIAL ? 0 : row.getInt("sub_part"),
                                            "D".equals(row.getString("collation"))));
                });
        Map<TableName, List<Index>> indexes = new HashMap<>();
        found.forEach((table, byName) -> {
            Set<String> rowKey = columns.getOrDefault(table, List.of()).stream()
                    .filter(DictionaryColumn::inRowKey)
                    .map(DictionaryColumn::name)
                    .collect(toSet());
            List<Index> list = new ArrayList<>();
            byName.forEach((name, parts) -> list.add(
                    new Index(name, parts.kind(), List.copyOf(parts.byPosition().values()))));
            list.sort(Comparator.comparing(Index::kind).thenComparing(index -> !covers(index, rowKey)));
            indexes.put(table, List.copyOf(list));
        });
        return indexes;
    }

    private static boolean covers(Index index, Set<String> columns) {
        return columns.equals(
                new HashSet<>(index.parts().stream().map(Index.Part::column).toList()));
    }

    private static Index.Kind kind(ResultSet row) throws SQLException {
        if (row.getInt("non_unique") == 0) {
            return row.getString("index_name").equals("PRIMARY") ? Index.Kind.PRIMARY : Index.Kind.UNIQUE;
        }
        return switch (row.getString("index_type")) {
            case "FULLTEXT" -> Index.Kind.FULLTEXT;
            case "SPATIAL" -> Index.Kind.SPATIAL;
            default -> Index.Kind.PLAIN;
        };
    }

    private record Parts(Index.Kind kind, Map<Integer, Index.Part> byPosition) {}
}
