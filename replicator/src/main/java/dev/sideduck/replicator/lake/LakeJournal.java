package dev.sideduck.replicator.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.lake.files.RowIdentity;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StateJson;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * What the lake has yet to take in, kept in the copy's own file and transactions. The writer appends the identities of
 * changed rows, or NULL for all of a table's. Writing a row again does no harm, so entries go only after a commit.
 */
final class LakeJournal {
    private static final String CHANGES = Metadata.LAKE_CHANGES;
    private static final String CLAIMS = Metadata.LAKE_CLAIMS;
    private static final long LEAST_BOUND = 100_000;

    /**
     * A table's entries.
     *
     * @param kind that of all the identities; null if any row may have changed
     * @param sequence that of the last entry
     */
    record Backlog(long entries, @Nullable Integer kind, long sequence) {}

    /**
     * This copy's hold on a table in the lake. If that table's last commit is one of the two named here, then it
     * differs from the copy only in the journal's rows.
     *
     * @param files how the names of its files start
     * @param pending a commit whose outcome may be unknown
     * @param asOfMillis gives the lag after a restart, for as long as the lake does not answer
     */
    record Claim(
            TableName table,
            String namespace,
            String name,
            String files,
            String confirmed,
            String pending,
            long asOfMillis) {
        boolean made(String commit) {
            return commit.equals(confirmed) || commit.equals(pending);
        }

        TableIdentifier identifier() {
            return TableIdentifier.of(namespace, name);
        }

        Claim confirmedBy(CommitStamp stamp) {
            return new Claim(table, namespace, name, files, stamp.commit(), "", stamp.asOfMillis());
        }
    }

    private final Database database;

    LakeJournal(Database database) {
        this.database = database;
    }

    static long id(TableName table) {
        return UUID.nameUUIDFromBytes(table.quoted().getBytes(UTF_8)).getMostSignificantBits();
    }

    /** A SELECT of {@code id}. */
    static String changedRows(TableName table) {
        return "SELECT id FROM " + CHANGES + " WHERE table_id = " + id(table);
    }

    /** The statement that notes the rows of a relation of key columns. */
    static String insertion(TableName table, long sequence, RowIdentity identity, String keys) {
        return "INSERT INTO " + CHANGES + " SELECT " + id(table) + ", " + sequence + ", " + identity.kind() + ", "
                + identity.ofStoredRow() + " FROM " + keys;
    }

    static long lastSequence(StoreConnection store) {
        return store.query("SELECT max(sequence) FROM " + CHANGES, row -> row.getLong(1))
                .get(0);
    }

    /** The {@link #id}s of the claimed tables that are not to be written anew yet. */
    static Set<Long> claimedTables(StoreConnection store) {
        return Set.copyOf(store.query(
                "SELECT table_id FROM " + CLAIMS + " EXCEPT SELECT table_id FROM " + CHANGES + " WHERE id IS NULL",
                row -> row.getLong(1)));
    }

    /** By {@link #id}. */
    static Map<Long, Backlog> backlogs(StoreConnection store) {
        return store
                .query(
                        "SELECT table_id, count(*), CASE WHEN count(id) = count(*) AND min(kind) = max(kind) THEN min(kind) END, max(sequence) FROM "
                                + CHANGES + " GROUP BY table_id",
                        row -> Map.entry(
                                row.getLong(1),
                                new Backlog(row.getLong(2), (Integer) row.getObject(3), row.getLong(4))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    static Map<TableName, Claim> claims(StoreConnection store) {
        return store.query("SELECT claim FROM " + CLAIMS, row -> StateJson.read(row.getString(1), Claim.class)).stream()
                .collect(Collectors.toMap(Claim::table, claim -> claim));
    }

    /** Saves the claims, and deletes each given table's entries up to a sequence number. */
    synchronized void save(Collection<Claim> claims, Map<Long, Long> done) {
        inTransaction(store -> {
            store.execute("DELETE FROM " + CLAIMS);
            if (!claims.isEmpty()) {
                store.execute(claims.stream()
                        .map(claim -> "(" + id(claim.table()) + ", " + DuckSql.string(StateJson.write(claim)) + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO " + CLAIMS + " VALUES ", "")));
            }
            delete(store, done);
        });
    }

    private static void delete(StoreConnection store, Map<Long, Long> upTo) {
        if (!upTo.isEmpty()) {
            String bounds = upTo.entrySet().stream()
                    .map(bound -> "(" + bound.getKey() + ", " + bound.getValue() + ")")
                    .collect(Collectors.joining(", "));
            store.execute("DELETE FROM " + CHANGES + " c USING (VALUES " + bounds + ") d(table_id, sequence)"
                    + " WHERE c.table_id = d.table_id AND c.sequence <= d.sequence");
        }
    }

    /** Has a table written anew. The entry is older than any other, so it goes with the first round that sees it. */
    synchronized void markAll(TableName table) {
        inTransaction(store -> markAll(store, id(table), 0));
    }

    static void markAll(StoreConnection store, long table, long sequence) {
        store.executeOften("INSERT INTO " + CHANGES + " VALUES (?, ?, NULL, NULL)", table, sequence);
    }

    /** Replaces a table's entries with one for all its rows, where writing those is not much more work. */
    synchronized void bound(Map<Long, Long> rowCounts) {
        inTransaction(store -> backlogs(store).forEach((table, backlog) -> {
            if (backlog.entries()
                    > Math.max(LEAST_BOUND, backlog.kind() == null ? 0 : rowCounts.getOrDefault(table, 0L) / 2)) {
                delete(store, Map.of(table, backlog.sequence()));
                markAll(store, table, backlog.sequence());
            }
        }));
    }

    private void inTransaction(Consumer<StoreConnection> work) {
        try (StoreConnection store = database.connect().transactional()) {
            work.accept(store);
            store.commit();
        }
    }
}
