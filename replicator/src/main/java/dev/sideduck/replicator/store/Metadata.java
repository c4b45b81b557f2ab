package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import java.util.Objects;
import java.util.Optional;

/** Reads and writes the definitions and the checkpoint, in the same transactions as the rows. */
public final class Metadata {
    /** The version of all that a data directory holds. */
    public static final int FORMAT = 2;

    public static final String SCHEMA = "_sideduck";
    static final String STATE = table("state");
    public static final String LAKE_CHANGES = table("lake_changes");
    public static final String LAKE_CLAIMS = table("lake_claims");

    // Only ever appended to: while a reader is older than an UPDATE, DuckDB cannot checkpoint.
    private static final String CHECKPOINTS = table("checkpoints");
    private static final String LATEST = CHECKPOINTS + " ORDER BY sequence DESC LIMIT 1";
    private static final int CHECKPOINTS_KEPT = 10_000;

    private final StoreConnection store;
    private long sequence;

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
            store.execute("CREATE TABLE " + STATE + " AS SELECT " + FORMAT + " AS format, " + now + " AS created");
            store.execute(
                    "CREATE TABLE " + CHECKPOINTS
                            + " (sequence BIGINT, as_of BIGINT, source_identity VARCHAR, file VARCHAR, file_offset BIGINT, file_created BIGINT, gtids VARCHAR)");
            store.execute(DefinitionRows.CREATE);
            store.execute(AdminRequests.CREATE);
            store.execute(Spool.CREATE);
            store.execute(CopyProgress.CREATE);
        }
        store.execute("CREATE TABLE IF NOT EXISTS " + LAKE_CHANGES
                + " (table_id BIGINT, sequence BIGINT, kind INTEGER, id BIGINT)");
        store.execute("CREATE TABLE IF NOT EXISTS " + LAKE_CLAIMS + " (table_id BIGINT, claim VARCHAR)");
        int format =
                store.query("SELECT format FROM " + STATE, row -> row.getInt(1)).get(0);
        if (format > FORMAT) {
            throw new SetupException(
                    "The data directory has format " + format + ", from a newer Sideduck; this one reads up to "
                            + FORMAT + ". Upgrade Sideduck, or give an empty folder as --data.");
        } else if (format < FORMAT) {
            // Format 2 only adds to the records, but a release that knows format 1 would misread them.
            store.execute("UPDATE " + STATE + " SET format = " + FORMAT);
        }
        store.execute(ChangeLog.CREATE);
    }

    public Optional<StoredPosition> loadCheckpoint(boolean mariaDb) {
        String sql = "SELECT source_identity, file, file_offset, file_created, gtids FROM " + LATEST;
        return store
                .query(sql, row -> {
                    GtidSet gtids = row.getString(5).isEmpty() ? null : GtidSet.parse(mariaDb, row.getString(5));
                    return new StoredPosition(
                            row.getString(1),
                            new Position(new FileOffset(row.getString(2), row.getLong(3)), row.getLong(4), gtids));
                })
                .stream()
                .findFirst();
    }

    /** The latest moment, in nanoseconds since 1970, at which the copy was known to be complete. */
    public long loadAsOf() {
        return store.query(
                        "SELECT coalesce((SELECT as_of FROM " + LATEST + "), created) FROM " + STATE,
                        row -> row.getLong(1))
                .get(0);
    }

    public void save(StoredPosition checkpoint, long asOf) {
        Position position = checkpoint.position();
        if (sequence % CHECKPOINTS_KEPT == 0) {
            sequence = lastSequence();
            store.execute("DELETE FROM " + CHECKPOINTS);
        }
        store.executeOften(
                "INSERT INTO " + CHECKPOINTS + " VALUES (?, ?, ?, ?, ?, ?, ?)",
                ++sequence,
                asOf,
                checkpoint.sourceIdentity(),
                position.at().file(),
                position.at().offset(),
                position.fileCreated(),
                Objects.toString(position.gtids(), ""));
    }

    /** Commits a transaction that holds a {@link #save}. A passing failure means that it was rolled back. */
    public void commitSaved() {
        try {
            store.commitUnsurely();
        } catch (StoreException e) {
            if (!e.isPassing() || !StoreConnection.insist(this::holdsLastSave)) {
                throw e;
            }
        }
    }

    private boolean holdsLastSave() {
        store.abandon();
        boolean holds = lastSequence() == sequence;
        store.abandon();
        return holds;
    }

    private long lastSequence() {
        return store.query("SELECT coalesce(max(sequence), 0) FROM " + CHECKPOINTS, row -> row.getLong(1))
                .get(0);
    }
}
