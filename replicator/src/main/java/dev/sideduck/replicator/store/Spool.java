package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.position.FileOffset;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/**
 * Changes that must wait, kept in order and committed with the position: those of a table being copied, and those of a
 * prepared XA transaction.
 */
public final class Spool {
    private static final String TABLE = Metadata.table("spool");
    private static final String KEYS = Metadata.table("spooled_keys");
    static final String CREATE = "CREATE TABLE " + TABLE
            + " (owner VARCHAR, sequence BIGINT, place HUGEINT, database VARCHAR, name VARCHAR, size INTEGER, event BLOB, foreign_key VARCHAR);"
            + " CREATE TABLE " + KEYS + " (sequence BIGINT, old VARCHAR[], new VARCHAR[])";

    private static final String COPY_PREFIX = "copy ";
    private static final int PAGE_ENTRIES = 50_000;

    /** What waits. */
    public sealed interface Entry {}

    /** Rows. */
    public record Rows(RowsEvent event) implements Entry {}

    /** A change to a table whose rows could not be kept. */
    public record Mention(TableName table) implements Entry {}

    /** Keys of a parent table that went or changed; {@code keys} is a relation of old and new values. */
    public record Cascade(TableName table, String foreignKey, String keys) implements Entry {}

    private record Pending(
            String owner, long sequence, FileOffset after, TableName table, byte[] event, String foreignKey) {}

    private record Size(long sequence, int bytes) {}

    private final StoreConnection store;
    private final List<Pending> pending = new ArrayList<>();
    // Who may have entries; most copies have none, and need no query.
    private final Set<String> owners;
    private final Set<String> removed = new HashSet<>();
    private long sequence;

    public Spool(StoreConnection store) {
        this.store = store;
        this.owners = new HashSet<>(store.query("SELECT DISTINCT owner FROM " + TABLE, row -> row.getString(1)));
        this.sequence = store.query("SELECT coalesce(max(sequence), 0) FROM " + TABLE, row -> row.getLong(1))
                .get(0);
    }

    public static String ofCopy(long id) {
        return COPY_PREFIX + id;
    }

    public static String ofXa(String id) {
        return "xa " + id;
    }

    /** Adds rows of the transaction that starts at {@code after}; with no event, only a mention of the table. */
    public void add(String owner, FileOffset after, TableName table, @Nullable RowsEvent event) {
        pending.add(new Pending(owner, ++sequence, after, table, event == null ? new byte[0] : event.serialize(), ""));
    }

    public void addCascade(String owner, FileOffset after, TableName table, String foreignKey, String keys) {
        pending.add(new Pending(owner, ++sequence, after, table, new byte[0], foreignKey));
        store.execute("INSERT INTO " + KEYS + " SELECT " + sequence + ", old, new FROM " + keys);
    }

    public void flush() {
        if (pending.isEmpty()) {
            return;
        }
        try (DuckDBAppender rows = store.jdbc().createAppender(DuckSql.DATABASE, Metadata.SCHEMA, "spool")) {
            for (Pending entry : pending) {
                owners.add(entry.owner());
                removed.remove(entry.owner());
                rows.beginRow()
                        .append(entry.owner())
                        .append(entry.sequence())
                        .appendHugeInt(entry.after().offset(), entry.after().fileNumber())
                        .append(entry.table().database())
                        .append(entry.table().table())
                        .append(entry.event().length)
                        .append(entry.event())
                        .append(entry.foreignKey())
                        .endRow();
            }
            rows.flush();
        } catch (SQLException e) {
            throw new StoreException(e);
        }
        pending.clear();
    }

    /** After a commit, drops the record of the owners that have no entries any more. */
    public void committed() {
        owners.removeAll(removed);
        removed.clear();
    }

    /** Forgets what was added since the last flush, as the transaction was rolled back. */
    public void discardPending() {
        pending.clear();
        removed.clear();
    }

    /** Whether the owner has entries of transactions between two boundaries. */
    public boolean hasEntries(String owner, FileOffset from, FileOffset to) {
        flush();
        return store.count(TABLE + " WHERE owner = ? AND place >= " + place(from) + " AND place < " + place(to), owner)
                > 0;
    }

    private static String place(FileOffset at) {
        return "((" + at.fileNumber() + "::HUGEINT << 64) + " + at.offset() + ")";
    }

    /** Hands over the owner's entries from a boundary on, in pages of about {@code pageBytes}. Returns whether it has any. */
    public boolean replay(String owner, @Nullable FileOffset from, long pageBytes, Consumer<List<Entry>> pages) {
        flush();
        if (!owners.contains(owner)) {
            return false;
        }
        String wanted = " FROM " + TABLE + " WHERE owner = ? AND sequence > ?"
                + (from == null ? "" : " AND place >= " + place(from));
        long done = 0;
        while (true) {
            List<Size> sizes = store.query(
                    "SELECT sequence, size" + wanted + " ORDER BY sequence LIMIT " + PAGE_ENTRIES,
                    row -> new Size(row.getLong(1), row.getInt(2)),
                    owner,
                    done);
            if (sizes.isEmpty()) {
                return done > 0;
            }
            long last = done;
            long bytes = 0;
            for (int i = 0; i < sizes.size() && bytes < pageBytes; i++) {
                last = sizes.get(i).sequence();
                bytes += sizes.get(i).bytes();
            }
            pages.accept(store.query(
                    "SELECT sequence, database, name, event, foreign_key" + wanted
                            + " AND sequence <= ? ORDER BY sequence",
                    row -> entry(
                            row.getLong(1),
                            new TableName(row.getString(2), row.getString(3)),
                            row.getBytes(4),
                            row.getString(5)),
                    owner,
                    done,
                    last));
            done = last;
        }
    }

    private static Entry entry(long sequence, TableName table, byte[] event, String foreignKey) {
        if (event.length > 0) {
            return new Rows(RowsEvent.deserialize(table, event));
        }
        return foreignKey.isEmpty()
                ? new Mention(table)
                : new Cascade(
                        table, foreignKey, "(SELECT old, new FROM " + KEYS + " WHERE sequence = " + sequence + ")");
    }

    public void remove(String owner) {
        flush();
        removed.add(owner);
        store.executeOften("DELETE FROM " + TABLE + " WHERE owner = ?", owner);
    }

    public void removeWithKeys(String owner) {
        flush();
        store.executeOften(
                "DELETE FROM " + KEYS + " WHERE sequence IN (SELECT sequence FROM " + TABLE + " WHERE owner = ?)",
                owner);
        remove(owner);
    }

    /** Forgets all copies but those in a list of ids, written for SQL. */
    public void keepOnlyCopies(String ids) {
        flush();
        store.execute("DELETE FROM " + TABLE + " WHERE owner LIKE '" + COPY_PREFIX + "%' AND owner NOT IN (SELECT '"
                + COPY_PREFIX + "' || unnest([" + ids + "]))");
        store.execute("DELETE FROM " + KEYS + " WHERE sequence NOT IN (SELECT sequence FROM " + TABLE + ")");
    }

    public void clear() {
        pending.clear();
        store.execute("DELETE FROM " + TABLE);
    }
}
