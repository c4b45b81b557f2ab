package dev.sideduck.replicator.change;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change to a table that answers queries. Whatever changes such a table is first resolved into one of these. */
public sealed interface ChangeSet {
    /** The table's name in the source. */
    TableName table();

    /**
     * Rows as the source logged them, in its order, also for a table that is being copied. Their net effect on a live
     * table follows as {@link Rows}, perhaps in a later commit.
     */
    record Logged(RowsEvent event) implements ChangeSet {
        @Override
        public TableName table() {
            return event.table().name();
        }
    }

    /** Rows that go and whole rows that come. An update is both. */
    record Rows(TableLayout layout, Cause cause, @Nullable Removal gone, List<Addition> added) implements ChangeSet {
        @Override
        public TableName table() {
            return layout.source().name();
        }
    }

    /** Other rows take the place of all: those of a new copy or a full poll, or none in a table that was just created. */
    record Replaced(TableName table) implements ChangeSet {}

    /** The source emptied the table. */
    record Truncated(TableName table) implements ChangeSet {}

    /**
     * Its definition changes.
     *
     * @param keepsValues whether each column keeps its name and values, and any new one is NULL
     */
    record Altered(TableName table, boolean keepsValues) implements ChangeSet {}

    /** Its rows go on under another name. */
    record Renamed(TableName table, TableName to) implements ChangeSet {}

    /** The source no longer has the table, or it is no longer replicated. */
    record Dropped(TableName table) implements ChangeSet {}

    /** The source changed the table in a way that could not be followed. The copy stays as it is until it is replaced. */
    record Missed(TableName table, String reason) implements ChangeSet {}

    /** Where {@link Rows} come from. */
    enum Cause {
        /** They were told as {@link Logged} before. */
        BINLOG,
        /** A foreign-key action or a partition drop, for which the source logs no rows. */
        UNLOGGED,
        /** The same, where each row comes back with the key that it had. */
        UNLOGGED_UPDATE,
        POLL,
        REPAIR
    }
}
