package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.HistoryTable;
import dev.sideduck.replicator.tables.InheritedExclusion;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.TrackedTable;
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

    /** The kinds of row. Their names in the file, and the components of their records, are the format. */
    enum Kind {
        SERVER("SourceServer", SourceServer.class),
        DISCOVERY("Discovery", Discovery.class),
        DRIFTS("Drifts", Drifts.class),
        EXCLUSIONS("Exclusions", Exclusions.class),
        VIEW("View", View.class),
        FUNCTION("StoredFunction", StoredFunction.class),
        LEFT_OUT("LeftOut", String.class),
        TABLE("TrackedTable", TableRecord.class),
        POLLED("PolledTable", PolledTable.class),
        HISTORY("HistoryTable", HistoryTable.class);

        final String stored;
        final Class<?> record;

        Kind(String stored, Class<?> record) {
            this.stored = stored;
            this.record = record;
        }
    }

    private record Key(Kind kind, TableName name) {}

    private record Row(String kind, TableName name, String json) {}

    private record Discovery(String discoveredFor, SortedMap<String, Collation> databases) {}

    private record Drifts(List<Drift> drifts) {}

    private record Exclusions(List<InheritedExclusion> inherited) {}

    private DefinitionRows() {}

    public static Definitions load(StoreConnection store) {
        List<Row> rows = store.query(
                "FROM " + TABLE,
                row -> new Row(row.getString(1), new TableName(row.getString(2), row.getString(3)), row.getString(4)));
        Discovery discovery = read(rows, Kind.DISCOVERY, Discovery.class)
                .getOrDefault(WHOLE_SOURCE, new Discovery("", new TreeMap<>()));
        SortedMap<TableName, TrackedTable> tables = new TreeMap<>();
        read(rows, Kind.TABLE, TableRecord.class).forEach((name, table) -> tables.put(name, table.toTable()));
        return new Definitions(
                read(rows, Kind.SERVER, SourceServer.class).get(WHOLE_SOURCE),
                discovery.discoveredFor(),
                discovery.databases(),
                read(rows, Kind.VIEW, View.class),
                read(rows, Kind.FUNCTION, StoredFunction.class),
                read(rows, Kind.LEFT_OUT, String.class),
                tables,
                read(rows, Kind.POLLED, PolledTable.class),
                read(rows, Kind.HISTORY, HistoryTable.class),
                read(rows, Kind.DRIFTS, Drifts.class)
                        .getOrDefault(WHOLE_SOURCE, new Drifts(List.of()))
                        .drifts(),
                read(rows, Kind.EXCLUSIONS, Exclusions.class)
                        .getOrDefault(WHOLE_SOURCE, new Exclusions(List.of()))
                        .inherited());
    }

    private static <T> SortedMap<TableName, T> read(List<Row> rows, Kind kind, Class<T> type) {
        SortedMap<TableName, T> values = new TreeMap<>();
        rows.stream()
                .filter(row -> row.kind().equals(kind.stored))
                .forEach(row -> values.put(row.name(), type.cast(StateJson.read(row.json(), kind.record))));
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
                    list(outdated, key -> key.kind().stored),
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
                        .append(key.kind().stored)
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
            rows.put(new Key(Kind.SERVER, WHOLE_SOURCE), server);
            rows.put(
                    new Key(Kind.DISCOVERY, WHOLE_SOURCE),
                    new Discovery(definitions.discoveredFor(), definitions.databases()));
            rows.put(new Key(Kind.DRIFTS, WHOLE_SOURCE), new Drifts(definitions.drifts()));
            rows.put(new Key(Kind.EXCLUSIONS, WHOLE_SOURCE), new Exclusions(definitions.exclusions()));
        }
        definitions.views().forEach((name, view) -> rows.put(new Key(Kind.VIEW, name), view));
        definitions.functions().forEach((name, function) -> rows.put(new Key(Kind.FUNCTION, name), function));
        definitions.leftOut().forEach((name, reason) -> rows.put(new Key(Kind.LEFT_OUT, name), reason));
        definitions.tables().forEach((name, table) -> rows.put(new Key(Kind.TABLE, name), TableRecord.of(table)));
        definitions.polled().forEach((name, table) -> rows.put(new Key(Kind.POLLED, name), table));
        definitions.histories().forEach((name, table) -> rows.put(new Key(Kind.HISTORY, name), table));
        return rows;
    }

    private static List<Key> differing(Map<Key, Object> these, Map<Key, Object> others) {
        return these.entrySet().stream()
                .filter(row -> !Objects.equals(row.getValue(), others.get(row.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }
}
