package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.List;
import java.util.Objects;

/** Fits what an earlier session tracked to today's settings. */
record Reselection(Workspace workspace, SchemaChanges schemaChanges) {
    void apply() {
        Selection selection = workspace.selection();
        for (TableName name : List.copyOf(workspace.tables())) {
            TrackedTable table = Objects.requireNonNull(workspace.table(name));
            if (selection.includes(name)) {
                resume(table);
                reselectColumns(Objects.requireNonNull(workspace.table(name)));
            } else {
                unselect(table);
            }
        }
        workspace.editViews().keySet().removeIf(name -> selection.ruleFor(name).isEmpty());
        workspace.editFunctions().keySet().removeIf(name -> !selection.includesDatabase(name.database()));
        workspace.editDatabases().keySet().removeIf(name -> !selection.includesDatabase(name));
    }

    private void resume(TrackedTable table) {
        CopyAttempt attempt = table.attempt();
        CopyAttempt.Staging staging = table.staging();
        if (attempt == null) {
            if (table instanceof TrackedTable.Parent && !workspace.isLeftOut(table.name())) {
                workspace.copies().restartCopy(table.name(), CopyCause.FIRST_COPY);
            }
            return;
        }
        // The settings that made it fail may have changed.
        TrackedTable hopeful = table.withAttempt(attempt.withoutFailures());
        workspace.put(hopeful);
        if (staging != null && (attempt.exact() || !hasSelectedColumns(staging.schema(), staging.table()))) {
            workspace.copies().retry(hopeful, CopyCause.of(attempt.reason()));
        }
    }

    private void unselect(TrackedTable table) {
        boolean needed = workspace.cascades().reach(workspace.cascades().from(table.name())).stream()
                .anyMatch(edge -> workspace.selection().includes(edge.child()));
        if (!needed || !(table instanceof TrackedTable.Parent)) {
            schemaChanges.drop(table.name());
            if (needed && table.currentSchema() != null) {
                workspace.put(new TrackedTable.Parent(table.name(), table.currentSchema()));
            } else if (needed) {
                workspace.copies().restartCopy(table.name(), CopyCause.FIRST_COPY);
            }
        }
    }

    private boolean hasSelectedColumns(TableSchema source, StoredTable stored) {
        return workspace.project(source).columns().equals(stored.schema().columns());
    }

    // Columns that are now excluded go at once; ones that are no longer excluded need a copy.
    private void reselectColumns(TrackedTable table) {
        StoredTable stored = table.stored();
        if (stored == null) {
            return;
        }
        TableName name = table.name();
        TableSchema source = table instanceof TrackedTable.Live fed ? fed.lastSchema() : stored.schema();
        if (hasSelectedColumns(source, stored)) {
            return;
        }
        StoredTable narrowed = schemaChanges.withoutExcludedColumns(stored);
        if (narrowed != null) {
            workspace.put(table.withStored(narrowed));
        }
        if (narrowed == null || !hasSelectedColumns(source, narrowed)) {
            workspace.copies().copyAgain(name, CopyCause.of("other columns are selected"));
        }
        if (narrowed == null && workspace.table(name) instanceof TrackedTable.Stale stale) {
            workspace.put(stale.withoutCopy());
        }
    }
}
