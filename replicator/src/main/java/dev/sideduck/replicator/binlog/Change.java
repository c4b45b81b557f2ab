package dev.sideduck.replicator.binlog;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ddl.LoggedStatement;

/** One step of a transaction. */
public sealed interface Change permits RowsEvent, Change.Statement, Change.Undone, Change.TooLarge, Change.Gap {
    /** DDL, or a write that was logged as its SQL. */
    record Statement(LoggedStatement statement) implements Change {}

    /** Rows of this table were handed on and then rolled back. */
    record Undone(TableName table) implements Change {}

    /**
     * Rows of this table were changed by an event too large for the memory budget, which was skipped unread. Foreign-key
     * actions may have followed from it.
     */
    record TooLarge(TableName table, long bytes) implements Change {}

    /** Any table may have changed in a way that the binlog does not tell. */
    record Gap(String reason) implements Change {}
}
