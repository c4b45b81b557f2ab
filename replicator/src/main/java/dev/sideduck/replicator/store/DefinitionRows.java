package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DuckSql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.duckdb.DuckDBAppender;
import org.duckdb.user.DuckDBUserArray;

/** Keeps the definitions as rows of JSON, so that a commit rewrites only those that changed. */
public final class DefinitionRows {
    private static final String NAME = "definitions";
    private static final String TABLE = Metadata.table(NAME);
    static final String CREATE =
            "CREATE TABLE " + TABLE + " (kind VARCHAR, database VARCHAR, name VARCHAR, definition VARCHAR)";

    private static final TableName WHOLE_SOURCE = new TableName("", "");

    private record Key(Class<?> kind, TableName name) {}

    private record Row(String kind, TableName name, String json) {}

    private record Discovery(String discoveredFor, SortedMap<String, Collation> databases) {}

    private record Drifts(List<Drift> drifts) {}

    private DefinitionRows() {}

    public static Definitions load(StoreConnection store) {
        List<Row> rows = store.query(
                "FROM " + TABLE,
                row -> new Row(row.getString(1), new TableName(row.getString(2), row.getString(3)), row.getString(4)));
        Discovery discovery =
                read(rows, Discovery.class).getOrDefault(WHOLE_SOURCE, new Discovery("", new TreeMap<>()));
        return new Definitions(
                read(rows, SourceServer.class).get(WHOLE_SOURCE),
                discovery.discoveredFor(),
                discovery.databases(),
                read(rows, View.class),
                new TreeMap<>(),
                read(rows, TrackedTable.class),
                read(rows, PolledTable.class),
                read(rows, HistoryTable.class),
                read(rows, Drifts.class)
                        .getOrDefault(WHOLE_SOURCE, new Drifts(List.of()))
                        .drifts());
    }

    private static <T> SortedMap<TableName, T> read(List<Row> rows, Class<T> kind) {
        SortedMap<TableName, T> values = new TreeMap<>();
        rows.stream()
                .filter(row -> row.kind().equals(kind.getSimpleName()))
                .forEach(row -> values.put(row.name(), StateJson.read(row.json(), kind)));
        return values;
    }

    public static void save(StoreConnection store, Definitions before, Definitions after) {
        Map<Key, Object> old = flatten(before);
        Map<Key, Object> current = flatten(after);
        List<Key> outdated = differing(old, current);
        if (!outdated.isEmpty()) {
            store.executeOften(
                    "DELETE FROM " + TABLE
                            + " t USING (SELECT unnest(?::VARCHAR[]) AS k, unnest(?::VARCHAR[]) AS d, unnest(?::VARCHAR[]) AS n)"
                            + " WHERE t.kind = k AND t.database = d AND t.name = n",
                    list(outdated, key -> key.kind().getSimpleName()),
                    list(outdated, key -> key.name().database()),
                    list(outdated, key -> key.name().table()));
        }
        List<Key> added = differing(current, old);
        if (added.isEmpty()) {
            return;
        }
        try (DuckDBAppender rows = store.jdbc().createAppender(DuckSql.DATABASE, Metadata.SCHEMA, NAME)) {
            for (Key key : added) {
                rows.beginRow()
                        .append(key.kind().getSimpleName())
                        .append(key.name().database())
                        .append(key.name().table())
                        .append(StateJson.write(Objects.requireNonNull(current.get(key))))
                        .endRow();
            }
            rows.flush();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    private static DuckDBUserArray list(List<Key> keys, Function<Key, String> part) {
        return new DuckDBUserArray("VARCHAR", keys.stream().map(part).toArray());
    }

    private static Map<Key, Object> flatten(Definitions definitions) {
        Map<Key, Object> rows = new HashMap<>();
        SourceServer server = definitions.server();
        if (server != null) {
            for (Object value : List.of(
                    server,
                    new Discovery(definitions.discoveredFor(), definitions.databases()),
                    new Drifts(definitions.drifts()))) {
                rows.put(new Key(value.getClass(), WHOLE_SOURCE), value);
            }
        }
        for (Map<TableName, ?> byName :
                List.of(definitions.views(), definitions.tables(), definitions.polled(), definitions.histories())) {
            byName.forEach((name, value) -> rows.put(new Key(value.getClass(), name), value));
        }
        return rows;
    }

    private static List<Key> differing(Map<Key, Object> these, Map<Key, Object> others) {
        return these.entrySet().stream()
                .filter(row -> !Objects.equals(row.getValue(), others.get(row.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }
}
