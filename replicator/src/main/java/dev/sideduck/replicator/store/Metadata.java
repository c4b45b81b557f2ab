package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.schema.TableName;
import java.util.Objects;
import java.util.Optional;

/** Reads and writes the definitions and the checkpoint, in the same transactions as the rows. */
public final class Metadata {
    /** The version of all that a data directory holds. */
    public static final int FORMAT = 1;

    public static final String SCHEMA = "_sideduck";
    static final String STATE = table("state");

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
            store.execute(DefinitionRows.CREATE);
            store.execute(Orders.CREATE);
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
