package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.Set;

/** The net effect of a run of one table's events. Only the rows that are left in the end get decoded. */
sealed interface PendingChanges permits KeyedChanges, KeylessChanges {
    /** Returns the number of rows in the event. */
    int add(RowsEvent event);

    /** Completes the rows that were logged in part, from the table as it is now, which has these facts. */
    ChangeSet.Rows resolve(StoreConnection store, Set<TextFact> textFacts);
}
