package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.RowParameters;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.binlog.TableMap;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.store.ChangedKeys;
import dev.sideduck.replicator.store.PathValues;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.PendingTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lets a reader see a table with its pending changes, without writing to it. Their net effect goes into temporary tables,
 * which end with the reader's transaction.
 */
public final class MergedTable {
    private static final long AFTER_STORED_ROWS = 1L << 60;
    private static final String POSITION = DuckSql.identifier("position ");

    private final StoreConnection store;
    private final TableLayout layout;
    private final StoredTable table;
    private final String gone;
    private final String added;

    /** The table is the snapshot's catalog's. {@code number} sets it apart from the other merged tables of the transaction. */
    public MergedTable(StoreConnection store, TableLayout layout, StoredTable table, int number) {
        this.table = table;
        this.store = store;
        this.layout = layout;
        // MySQL allows no name to end in a space, so these hide none of a client's own.
        gone = DuckSql.identifier("pending gone " + number + " ");
        added = DuckSql.identifier("pending added " + number + " ");
    }

    /** Those that {@link #select} has. */
    public List<PathColumn> pathColumns() {
        return layout.key().isEmpty() ? List.of() : table.pathColumns();
    }

    /** Returns a SELECT of the table's rows as they are after the changes. */
    public String select(PendingTable pending) {
        ChangeSet.Rows change = netEffect(pending);
        boolean adds = false;
        for (Addition addition : change.added()) {
            if (addition instanceof Addition.Selected selected) {
                store.execute(into(added, !adds, selected.select(), layout.columns()));
                dropScratch();

                adds = true;
            } else if (addition instanceof Addition.Decoded decoded) {
                for (RowBatch batch : decoded.batches()) {
                    keep(added, !adds, batch, layout.columns());
                    adds = true;
                }
            }
        }
        String stored = select(table.sqlNameWithPaths() + " t", "t.rowid");
        String addedRows = PathValues.added(
                pathColumns(),
                layout.columnNames() + ", " + POSITION,
                "SELECT *, rowid AS " + POSITION + " FROM temp.main." + added);
        String more = adds
                ? " UNION ALL " + select("(" + addedRows + ") t", "t." + POSITION + " + " + AFTER_STORED_ROWS)
                : "";
        String join = " JOIN temp.main." + gone + " g ON ";
        if (change.gone() instanceof Removal.Keys keys) {
            keep(gone, true, keys.keys(), layout.key());
            return stored + " ANTI" + join
                    + layout.sameKey(part -> "g." + layout.key().get(part).sqlName()) + more;
        } else if (change.gone() instanceof Removal.Copies copies) {
            keep(gone, true, copies.rows(), layout.columns());
            String equal = join + TableWriter.sameValues(layout);
            String rest = "(SELECT " + layout.columnNames() + " FROM (" + stored + " SEMI" + equal + more
                    + ") EXCEPT ALL FROM temp.main." + gone + ") t";
            return stored + " ANTI" + equal + " UNION ALL "
                    + select(rest, "row_number() OVER () + " + AFTER_STORED_ROWS);
        }
        return stored + more;
    }

    /** Where they see no key, queries tell rows apart by DuckDB's rowid, which a subquery has to pass on. */
    private String select(String from, String rowId) {
        boolean needsRowId = layout.column("rowid").isEmpty();
        return Stream.concat(
                                layout.columns().stream().map(LayoutColumn::sqlName),
                                pathColumns().stream().map(PathColumn::sqlName))
                        .map(column -> "t." + column)
                        .collect(Collectors.joining(", ", "SELECT ", needsRowId ? ", " + rowId + " AS rowid" : ""))
                + " FROM " + from;
    }

    private ChangeSet.Rows netEffect(PendingTable pending) {
        List<RowsEvent> events = pending.events().stream()
                .map(event -> RowsEvent.deserialize(layout.source().name(), event))
                .toList();
        TableMap shape = events.get(0).table();
        NetChanges changes = NetChanges.of(layout, shape.formats(), false);
        for (RowsEvent event : events) {
            if (!shape.sameLayout(event.table())) {
                throw new UndecodableException("its rows were logged in two forms");
            }
            changes.add(event);
        }
        return changes.resolve(store, Set.of());
    }

    private void keep(String table, boolean first, RowBatch batch, List<LayoutColumn> columns) {
        RowParameters few = new RowParameters(batch, columns.size());
        if (few.suit()) {
            String values =
                    IntStream.range(0, columns.size()).mapToObj(few::stored).collect(Collectors.joining(", "));
            store.executeOnce(into(table, first, "SELECT " + values + few.relation("FROM"), columns), few.values());
        } else {
            store.execute(into(table, first, batch.select(), columns), batch);
            dropScratch();
        }
    }

    /** In DuckDB's dialect they would hide the tables that have their names. */
    private void dropScratch() {
        store.execute("DROP VIEW IF EXISTS temp.main.b; DROP TABLE IF EXISTS temp.main." + MergedRows.COMPLETED);
    }

    private static String into(String table, boolean first, String select, List<LayoutColumn> columns) {
        return (first ? "CREATE TEMP TABLE " + table + " AS FROM " : "INSERT INTO temp.main." + table + " FROM ")
                + ChangedKeys.relation(select, columns);
    }
}
