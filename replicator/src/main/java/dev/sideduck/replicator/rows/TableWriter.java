package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.binlog.TableMap;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes change sets to one DuckDB table, and keeps its row count and the facts about its text. Rows events gather in
 * memory, and the next flush makes one change set of them.
 */
public final class TableWriter {
    private static final String GONE = "gone_rows";
    private static final String TWINS = "twin_rows";

    private final StoreConnection store;
    private final TableLayout layout;
    private final boolean overlapsCopy;
    private final Set<TextFact> textFacts;
    private @Nullable TableMap shape;
    private CellFormat[] formats = new CellFormat[0];
    private @Nullable NetChanges gathered;
    private long rowCount;
    private Consumer<ChangeSet> listener = change -> {};

    /**
     * Writes to a table of {@code rowCount} rows.
     *
     * @param overlapsCopy whether the table may already hold some of the changes to come
     */
    public TableWriter(
            StoreConnection store, TableLayout layout, Set<TextFact> textFacts, long rowCount, boolean overlapsCopy) {
        this.store = store;
        this.layout = layout;
        this.textFacts = new HashSet<>(textFacts);
        this.rowCount = rowCount;
        this.overlapsCopy = overlapsCopy;
    }

    /** The listener hears of each change set before it is written. */
    public TableWriter telling(Consumer<ChangeSet> newListener) {
        listener = newListener;
        return this;
    }

    /** Returns the number of rows in the event. */
    public int add(RowsEvent event) {
        if (shape == null || !shape.sameLayout(event.table())) {
            flush();
            formats = event.table().formats();
            TableLayout.check(layout.source(), layout.columns(), formats);
            shape = event.table();
        }
        if (gathered == null) {
            gathered = NetChanges.of(layout, formats, overlapsCopy);
        }
        return gathered.add(event);
    }

    public void flush() {
        if (gathered != null) {
            write(gathered.resolve(store, textFacts));
            gathered = null;
        }
    }

    /** Returns the number of rows that went. */
    public long write(ChangeSet.Rows change) {
        listener.accept(change);
        TableRows table = new TableRows(store, layout);
        long gone = 0;
        if (change.gone() instanceof Removal.Keys keys) {
            gone = table.delete(keys.keys());
            if (gone != keys.keys().rows() && !overlapsCopy) {
                throw diverged();
            }
        } else if (change.gone() instanceof Removal.Matching matching) {
            gone = table.delete(matching);
        }
        for (Addition added : change.added()) {
            rowCount += insert(table, added);
        }
        // After the inserts, as one value can have two encodings that only DuckDB sees to be equal.
        if (change.gone() instanceof Removal.Copies copies) {
            gone = deleteCopies(table, copies.rows());
        }
        rowCount -= gone;
        return gone;
    }

    private long insert(TableRows table, Addition added) {
        if (added instanceof Addition.Selected selected) {
            textFacts.retainAll(selected.textFacts() == null ? factsOf(selected.select()) : selected.textFacts());
            return table.insert(selected.select());
        }
        Iterator<RowBatch> batches = ((Addition.Decoded) added).batches().iterator();
        RowBatch first = checked(batches.next());
        return batches.hasNext()
                ? table.insert(first, () -> batches.hasNext() ? checked(batches.next()) : null)
                : table.insert(first);
    }

    private RowBatch checked(RowBatch batch) {
        batch.checkText(textFacts);
        return batch;
    }

    /** Those of the table's facts that also hold for the rows of a SELECT. */
    private Set<TextFact> factsOf(String select) {
        List<TextFact> facts = List.copyOf(textFacts);
        Set<TextFact> holding = new HashSet<>(facts);
        if (!facts.isEmpty()) {
            String places = IntStream.range(0, facts.size())
                    .mapToObj(i -> "CASE WHEN bool_or("
                            + facts.get(i)
                                    .kind()
                                    .isBrokenBy(DuckSql.identifier(facts.get(i).column())) + ") THEN " + i + " END")
                    .collect(Collectors.joining(", "));
            store.query(
                            "FROM (SELECT unnest([" + places + "]) AS place FROM (" + select + ") t("
                                    + layout.columnNames() + ")) WHERE place IS NOT NULL",
                            row -> facts.get(row.getInt(1)))
                    .forEach(holding::remove);
        }
        return holding;
    }

    // Equal rows cannot be told apart, so all of them go and the surplus comes back.
    private long deleteCopies(TableRows table, RowBatch gone) {
        String same = sameValues(layout);
        String rows = "(" + table.stash(GONE, gone.select(), gone).select() + ")";
        String equal = "SELECT t.* FROM " + layout.sqlName() + " t SEMI JOIN " + rows + " g ON " + same;
        TableRows.Stash twins = table.stash(TWINS, equal + " EXCEPT ALL FROM " + rows, null);
        if (table.delete(Removal.Matching.any(rows + " g", same)) - twins.rows() != gone.rows()) {
            throw diverged();
        }
        if (twins.rows() > 0) {
            table.insert(twins.select());
        }
        return gone.rows();
    }

    public TableLayout layout() {
        return layout;
    }

    /** As of the last flush. */
    public long rowCount() {
        return rowCount;
    }

    /** Those that still hold, as of the last flush. */
    public Set<TextFact> textFacts() {
        return Collections.unmodifiableSet(textFacts);
    }

    private static UndecodableException diverged() {
        return new UndecodableException(
                "the source changed rows that the copy does not hold, so some write bypassed the binlog");
    }

    /** The condition that the rows {@code t} and {@code g} are equal. */
    static String sameValues(TableLayout layout) {
        return layout.columns().stream()
                .map(column -> "t." + column.sqlName() + " IS NOT DISTINCT FROM g." + column.sqlName())
                .collect(Collectors.joining(" AND "));
    }
}
