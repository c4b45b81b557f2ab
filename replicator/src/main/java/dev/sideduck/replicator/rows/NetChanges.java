package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.Set;

/** The net effect of a run of one table's events. Only the rows that are left in the end get decoded. */
sealed interface NetChanges permits KeyedChanges, KeylessChanges {
    /** With {@code overlapsCopy} the table may already hold any of the changes. */
    static NetChanges of(TableLayout layout, CellFormat[] formats, boolean overlapsCopy) {
        return layout.key().isEmpty()
                ? new KeylessChanges(layout, formats)
                : new KeyedChanges(layout, formats, overlapsCopy);
    }

    /** Returns the number of rows in the event. */
    int add(RowsEvent event);

    /** Completes the rows that were logged in part, from the table as it is now, which has these facts. */
    ChangeSet.Rows resolve(StoreConnection store, Set<TextFact> textFacts);

    /** Makes sure that the old images of an event tell which rows are meant. */
    static void checkIdentified(TableLayout layout, RowPairs event) {
        if (!layout.key().isEmpty() && !event.before().hasAll(layout.key())) {
            throw new UndecodableException("a row image lacks the table's key");
        } else if (layout.key().isEmpty()
                && event.hasBefore()
                && !event.before().hasAll(layout.columns())) {
            throw new UndecodableException("a row of a table without a key was logged in part");
        }
    }
}
