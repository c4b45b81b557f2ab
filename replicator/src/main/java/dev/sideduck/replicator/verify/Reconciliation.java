package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.apply.ChangeRecorder;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.rows.ChangedRows;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Compares rows that were read from the source during a recording with the copy, inside one DuckDB transaction whose
 * position is past the read.
 *
 * <p>Replaying the recorded changes over the rows brings them to that position, however often they change. That needs a
 * key, and changes that can be repeated. Otherwise the rows that the changes concern are left undecided.
 */
final class Reconciliation {

    private static final String HELD = "verify_held";

    private static final String PARENT_KEYS = "verify_parent_keys";
    private static final String UNEQUAL = "verify_unequal";
    private static final String DIFFERING = "verify_differing";

    private final StoreConnection store;
    private final RowDigest digest;
    private final TableLayout layout;
    private final ChangeRecorder.Ticket ticket;
    private final long pageBytes;
    // Two tables that are dropped before the commit.
    private final TableLayout wanted;
    private final TableLayout changed;

    Reconciliation(StoreConnection store, TableLayout layout, ChangeRecorder.Ticket ticket, long pageBytes) {
        this.store = store;
        this.digest = new RowDigest(layout);
        this.layout = layout;
        this.ticket = ticket;
        this.pageBytes = pageBytes;
        this.wanted = layout.in(ChangeRecorder.Ticket.scratch(-ticket.id()));
        this.changed = new TableLayout(
                layout.source(), ChangeRecorder.Ticket.scratch(-ticket.secondId()), digest.identifying(), List.of());
    }

    /** Finds the rows that differ for certain. */
    Differences compare() {
        String held = "("
                + new TableRows(store, layout)
                        .stash(HELD, "SELECT t.* FROM " + digest.among(layout.sqlName(), ticket.keysTable()), null)
                        .select()
                + ")";
        resetWanted();
        String undecided = null;
        if (!digest.isKeyed() || !replay()) {
            resetWanted();
            undecided = changedRows(held);
        }
        String select = "SELECT " + digest.identity() + ", CAST(" + digest.hash() + " AS HUGEINT) AS h, ";
        store.stash(
                UNEQUAL,
                "SELECT " + digest.names() + ", sum(side) AS surplus FROM (" + select + "1 AS side FROM "
                        + digest.among(wanted.sqlName(), ticket.keysTable()) + " UNION ALL " + select + "-1 FROM "
                        + held
                        + " t) GROUP BY " + digest.names() + " HAVING surplus <> 0 OR sum(side * h) <> 0");
        store.stash(DIFFERING, "FROM " + UNEQUAL + (undecided == null ? "" : without("(" + undecided + ")")));
        List<String> keys = digest.isKeyed()
                ? store.query(
                        "SELECT " + digest.shownKey() + " FROM " + DIFFERING + " ORDER BY " + digest.names() + " LIMIT "
                                + Differences.MOST_KEYS,
                        row -> row.getString(1))
                : List.of();
        return store.query(
                        "SELECT sum(greatest(surplus, 0))::BIGINT, sum(greatest(-surplus, 0))::BIGINT,"
                                + " count(*) FILTER (surplus = 0) FROM " + DIFFERING,
                        row -> new Differences(row.getLong(1), row.getLong(2), row.getLong(3), keys))
                .get(0);
    }

    private void resetWanted() {
        store.tables().drop(wanted.storedName());
        store.tables().copy(ticket.rowsTable(), wanted.storedName());
    }

    private String without(String identities) {
        return " ANTI JOIN " + identities + " other USING (" + digest.names() + ")";
    }

    /** A SELECT of the identities that were unequal but undecided, and if asked also of those that differ. */
    String suspects(boolean differingToo) {
        return "SELECT " + digest.names() + " FROM " + UNEQUAL + (differingToo ? "" : without(DIFFERING));
    }

    private boolean replay() {

        TableWriter writer = new TableWriter(store, wanted, Set.of(), 0, true);
        try {
            new Spool(store).replay(ticket.spoolOwner(), null, pageBytes, page -> {
                for (Spool.Entry entry : page) {
                    if (!(entry instanceof Spool.Rows rows)) {
                        throw new UndecodableException("a foreign-key action may bring rows that were not read");
                    }
                    writer.add(rows.event());
                }
                writer.flush();
            });
            return true;
        } catch (UndecodableException notRepeatable) {
            return false;
        }
    }

    /** A SELECT of the identities that the recorded changes concern. */
    private String changedRows(String held) {
        store.tables().create(changed);
        store.stash(PARENT_KEYS, "SELECT '' AS name, ['']::VARCHAR[] AS key LIMIT 0");
        ChangedRows list = new ChangedRows(store, changed);
        Set<String> acting = new HashSet<>();
        new Spool(store).replay(ticket.spoolOwner(), null, pageBytes, page -> {
            for (Spool.Entry entry : page) {
                if (entry instanceof Spool.Rows rows) {
                    list.add(rows.event());
                } else if (entry instanceof Spool.Cascade cascade) {
                    acting.add(cascade.foreignKey());
                    store.execute("INSERT INTO " + PARENT_KEYS + " SELECT " + DuckSql.string(cascade.foreignKey())
                            + ", unnest([old, new]) FROM " + cascade.keys());
                }
            }
            list.flush();
        });
        String select = "SELECT " + digest.identity() + " FROM ";
        return select + changed.sqlName() + " t"
                + layout.source().foreignKeys().stream()
                        .filter(key -> acting.contains(key.name()))
                        .map(key -> " UNION ALL " + select + "(FROM " + wanted.sqlName() + " UNION ALL FROM " + held
                                + ") t WHERE " + mayFollow(key))
                        .collect(Collectors.joining());
    }

    /** Holds for each row that an action of the foreign key may have met or made, and for a few more. */
    private String mayFollow(ForeignKey key) {
        int last = key.columns().size();
        LayoutColumn column = layout.column(key.columns().get(last - 1)).orElseThrow();
        String parents = "SELECT "
                + loosely("TRY_CAST(key[" + last + "] AS " + column.codec().duckType() + ")") + " FROM " + PARENT_KEYS
                + " WHERE name = " + DuckSql.string(key.name());
        // Without a key, a row that was set to NULL has another identity than before.
        return loosely("t." + column.sqlName()) + " IN (" + parents + ")"
                + (digest.isKeyed() ? "" : " OR t." + column.sqlName() + " IS NULL");
    }

    private static String loosely(String value) {
        return "lower(rtrim(CAST(" + value + " AS VARCHAR), ' '))";
    }

    /** Replaces the rows that {@link #compare} found to differ, in the same transaction. */
    void repair(BiConsumer<Removal, Addition> replace) {
        replace.accept(
                Removal.Matching.any(DIFFERING + " s", digest.matches()),
                new Addition.Selected("SELECT t.* FROM " + digest.among(wanted.sqlName(), DIFFERING), null));
    }

    void dropTables() {
        store.tables().drop(wanted.storedName());
        store.tables().drop(changed.storedName());
        for (String table : List.of(HELD, PARENT_KEYS, UNEQUAL, DIFFERING)) {
            store.execute("DROP TABLE IF EXISTS temp.main." + table);
        }
    }
}
