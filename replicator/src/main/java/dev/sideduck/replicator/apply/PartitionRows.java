package dev.sideduck.replicator.apply;

import dev.sideduck.replicator.RowExpressions;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Deletes the rows of dropped and truncated partitions, for which the source logs no rows. */
record PartitionRows(Workspace workspace, LiveTables live, RowExpressions expressions) {
    /** Returns false if the MySQL condition cannot be tested exactly on the live copy. */
    boolean delete(TrackedTable table, String condition) {
        Optional<String> test =
                expressions.condition(workspace.server(), Objects.requireNonNull(table.live()), condition);
        if (test.isPresent()) {
            workspace.noteRewrite(table.name(), false);
            live.write(table, ChangeSet.Cause.UNLOGGED, new Removal.Matching(test.get()), List.of());
        }
        return test.isPresent();
    }
}
