package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.Set;

/** The net effect of a run of one table's events. Only the rows that are left in the end get decoded. */
sealed interface PendingChanges permits KeyedChanges, KeylessChanges {
    /** Returns the number of rows in the event. */
    int add(RowsEvent event);

    /** Writes the changes, and returns by how much the table's row count changes. */
    long apply(StoreConnection store, Set<TextFact> textFacts);
}
