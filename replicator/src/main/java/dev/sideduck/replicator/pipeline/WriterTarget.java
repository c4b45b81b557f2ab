package dev.sideduck.replicator.pipeline;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the {@link WriterLoop} drives: one open batch, which it adds to and commits. */
interface WriterTarget {
    /** Takes in a transaction, or a part of one, that starts at the boundary {@code start}. */
    void apply(Inbox.Arrival arrival, FileOffset start);

    /** Runs a command in the open batch, and again if that is rolled back. The last answer is the one that counts. */
    <T> void run(WriterCommand<T> command, Position at, Consumer<T> answer);

    /**
     * Commits the open batch, and returns whether it wrote anything.
     *
     * @param position where it ends; null until the stream has given one
     * @param applyAll whether to leave no changes pending
     */
    boolean commit(@Nullable Position position, boolean applyAll);

    /** After a commit, has DuckDB checkpoint if that is due. */
    void checkpointIfDue();

    /** Saves the last position whatever its age. */
    void savePosition();

    /** The tables that the open batch changes. */
    Set<TableName> changed();

    boolean hasPending();

    /** The end of the binlog at the oldest probe that no commit has passed; null if there is none. */
    @Nullable
    FileOffset nextProbe();
}
