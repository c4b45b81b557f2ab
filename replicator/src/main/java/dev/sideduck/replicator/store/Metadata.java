package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.schema.Collation;
import dev.sideduck.replicator.schema.SourceServer;
import dev.sideduck.replicator.schema.TableName;
import dev.sideduck.replicator.schema.View;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Reads and writes the definitions and the checkpoint, in the same transactions as the rows. */
public final class Metadata {
    /** The version of all that a data directory holds. */
    public static final int FORMAT = 1;

    public static final String SCHEMA = "_sideduck";
    static final String STATE = table("state");
    private static final String SOURCE = table("source");
    private static final String TABLES = table("tables");

    private record Source(
            @Nullable SourceServer server,
            String discoveredFor,
            SortedMap<String, Collation> databases,
            List<View> views) {}

    private final StoreConnection store;

    public Metadata(StoreConnection store) {
        this.store = store;
    }

    public static String table(String name) {
        return DuckSql.table(new TableName(SCHEMA, name));
    }

    /** Prepares a new file, or checks that this release can read an existing one. */
    public void initialize(long now) {
        if (store.count("duckdb_schemas() WHERE schema_name = ?", SCHEMA) == 0) {
            store.execute("CREATE SCHEMA " + SCHEMA);
            store.execute(
                    "CREATE TABLE " + STATE
                            + " (format INTEGER, as_of BIGINT, source_identity VARCHAR, file VARCHAR, file_offset BIGINT, file_created BIGINT, gtids VARCHAR)");
            store.execute("INSERT INTO " + STATE + " (format, as_of) VALUES (" + FORMAT + ", " + now + ")");
            store.execute("CREATE TABLE " + SOURCE + " (definition VARCHAR)");
            store.execute("CREATE TABLE " + TABLES + " (name VARCHAR, definition VARCHAR)");
            store.execute(Spool.CREATE);
            store.execute(CopyProgress.CREATE);
        }
        int format =
                store.query("SELECT format FROM " + STATE, row -> row.getInt(1)).get(0);
        if (format > FORMAT) {
            throw new SetupException(
                    "The data directory has format " + format + ", from a newer Sideduck; this one reads up to "
                            + FORMAT + ". Upgrade Sideduck, or give an empty folder as --data.");
        }
    }

    public Definitions loadDefinitions() {
        Source source = store
                .query("SELECT definition FROM " + SOURCE, row -> StateJson.read(row.getString(1), Source.class))
                .stream()
                .findFirst()
                .orElseGet(() -> new Source(null, "", new TreeMap<>(), List.of()));
        SortedMap<TableName, View> views = new TreeMap<>();
        source.views().forEach(view -> views.put(view.name(), view));
        SortedMap<TableName, TrackedTable> tables = new TreeMap<>();
        store.query("SELECT definition FROM " + TABLES, row -> StateJson.read(row.getString(1), TrackedTable.class))
                .forEach(table -> tables.put(table.name(), table));
        return new Definitions(source.server(), source.discoveredFor(), source.databases(), views, tables);
    }

    /** Writes what differs. */
    public void save(Definitions before, Definitions after) {
        if (!source(before).equals(source(after))) {
            store.execute("DELETE FROM " + SOURCE);
            store.executeOften("INSERT INTO " + SOURCE + " VALUES (?)", StateJson.write(source(after)));
        }
        List<TableName> outdated = differing(before.tables(), after.tables());
        if (!outdated.isEmpty()) {
            store.execute("DELETE FROM " + TABLES + " WHERE name IN ("
                    + String.join(
                            ", ",
                            outdated.stream()
                                    .map(name -> DuckSql.string(name.quoted()))
                                    .toList()) + ")");
        }
        try (DuckDBAppender rows = store.jdbc().createAppender(DuckSql.DATABASE, SCHEMA, "tables")) {
            for (TableName name : differing(after.tables(), before.tables())) {
                rows.beginRow()
                        .append(name.quoted())
                        .append(StateJson.write(
                                Objects.requireNonNull(after.tables().get(name))))
                        .endRow();
            }
            rows.flush();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
    }

    private static Source source(Definitions definitions) {
        return new Source(
                definitions.server(),
                definitions.discoveredFor(),
                definitions.databases(),
                List.copyOf(definitions.views().values()));
    }

    private static List<TableName> differing(Map<TableName, TrackedTable> these, Map<TableName, TrackedTable> others) {
        List<TableName> names = new ArrayList<>();
        these.forEach((name, table) -> {
            if (!table.equals(others.get(name))) {
                names.add(name);
            }
        });
        return names;
    }

    public Optional<Checkpoint> loadCheckpoint(boolean mariaDb) {
        String sql = "SELECT source_identity, file, file_offset, file_created, gtids FROM " + STATE
                + " WHERE file IS NOT NULL";
        return store
                .query(sql, row -> {
                    GtidSet gtids = row.getString(5).isEmpty() ? null : GtidSet.parse(mariaDb, row.getString(5));
                    return new Checkpoint(
                            row.getString(1),
                            new Position(new FileOffset(row.getString(2), row.getLong(3)), row.getLong(4), gtids));
                })
                .stream()
                .findFirst();
    }

    /** The latest moment, in nanoseconds since 1970, at which the copy was known to be complete. */
    public long loadAsOf() {
        return store.query("SELECT as_of FROM " + STATE, row -> row.getLong(1)).get(0);
    }

    public void save(Checkpoint checkpoint, long asOf) {
        Position position = checkpoint.position();
        store.executeOften(
                "UPDATE " + STATE
                        + " SET as_of = ?, source_identity = ?, file = ?, file_offset = ?, file_created = ?, gtids = ?",
                asOf,
                checkpoint.sourceIdentity(),
                position.at().file(),
                position.at().offset(),
                position.fileCreated(),
                Objects.toString(position.gtids(), ""));
    }
}
