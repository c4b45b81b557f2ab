package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.RowExpressions;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.Objects;
import java.util.Optional;

/** Deletes the rows of dropped and truncated partitions, for which the source logs no rows. */
record PartitionRows(
        StoreConnection store,
        Workspace workspace,
        Histories histories,
        RowExpressions expressions,
        Charsets charsets) {
    /** Returns false if the MySQL condition cannot be tested exactly on the live copy. */
    boolean delete(TrackedTable table, String condition) {
        StoredTable stored = Objects.requireNonNull(table.live());
        Optional<String> test = expressions.condition(workspace.server(), stored, condition);
        if (test.isEmpty()) {
            return false;
        }
        TableName name = table.name();
        String rows = " FROM " + stored.sqlName() + " t WHERE " + test.get();
        workspace.noteRewrite(name, false);
        NeedsCopyException.blamingRun(name, () -> {
            histories.record(
                    TableLayout.of(Objects.requireNonNull(table.lastSchema()), stored, charsets),
                    "delete",
                    "SELECT t.*" + rows);
            workspace.changeRows(name, workspace.rowCount(name) - store.execute("DELETE" + rows));
        });
        return true;
    }
}
