package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.binlog.TableMap;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies rows events to one DuckDB table. They gather in memory until the next flush. */
public final class TableWriter {
    private final StoreConnection store;
    private final TableLayout layout;
    private final boolean overlapsCopy;
    private final Set<TextFact> textFacts;
    private @Nullable TableMap shape;
    private CellFormat[] formats = new CellFormat[0];
    private @Nullable PendingChanges pending;
    private long rowCount;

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

    /** Returns the number of rows in the event. */
    public int add(RowsEvent event) {
        if (shape == null || !shape.sameLayout(event.table())) {
            flush();
            formats = event.table().formats();
            TableLayout.check(layout.source(), layout.columns(), formats);
            shape = event.table();
        }
        if (pending == null) {
            pending = layout.key().isEmpty()
                    ? new KeylessChanges(layout, formats)
                    : new KeyedChanges(layout, formats, overlapsCopy);
        }
        return pending.add(event);
    }

    public void flush() {
        if (pending != null) {
            rowCount += pending.apply(store, textFacts);
            pending = null;
        }
    }

    /** Takes note of rows that were deleted in another way. */
    public void deleted(long rows) {
        rowCount -= rows;
    }

    public TableLayout layout() {
        return layout;
    }

    /** As of the last flush. */
    public long rowCount() {
        return rowCount;
    }

    /** Those that still hold. Whoever writes text that goes against one removes it. */
    public Set<TextFact> textFacts() {
        return textFacts;
    }

    static UndecodableException diverged() {
        return new UndecodableException(
                "the source changed rows that the copy does not hold, so some write bypassed the binlog");
    }
}
