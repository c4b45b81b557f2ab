package dev.sideduck.replicator.change;

import dev.sideduck.mysql.schema.TableName;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Hears of every change set, on the writer's thread and inside its DuckDB transaction, so that what it writes there is
 * committed or rolled back with the change.
 */
public interface ChangeConsumer {
    /** A source transaction: its GTID or its place in the binlog, and the time of its commit. */
    record Commit(String position, long micros) {}

    /** {@link ChangeSet.Rows} are told before they are written. Their batches and relations last only for this call. */
    void accept(ChangeSet change);

    /** The change sets to come belong to this source transaction, or to none. */
    default void enter(@Nullable Supplier<Commit> commit) {}

    /** Whether a foreign-key action on the table must be told within its own source transaction. */
    default boolean needsEachTransaction(TableName table) {
        return false;
    }

    /** Writes what it holds in memory. Called before each commit, and at other times. */
    default void flush() {}

    /** Forgets what it holds in memory, as the transaction was rolled back. */
    default void discard() {}
}
