package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.store.TrackedTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a statement's resolved effects to the tracked definitions and the stored tables. */
final class SchemaChanges {
    private final Workspace workspace;
    private final StoredTables tables;
    private final TableAlteration alteration;
    private final DriftLog drifts;
    private final Histories histories;

    SchemaChanges(
            Workspace workspace,
            StoredTables tables,
            TableAlteration alteration,
            DriftLog drifts,
            Histories histories) {
        this.workspace = workspace;
        this.tables = tables;
        this.alteration = alteration;
        this.drifts = drifts;
        this.histories = histories;
    }

    void apply(List<SchemaChange> changes) {
        for (int i = 0; i < changes.size(); i++) {
            SchemaChange change = changes.get(i);
            if (change instanceof SchemaChange.DefineDatabase database) {
                if (workspace.selection().includesDatabase(database.name())) {
                    workspace.editDatabases().put(database.name(), database.defaultCollation());
                }
            } else if (change instanceof SchemaChange.DropDatabase database) {
                dropDatabase(database.name());
            } else if (change instanceof SchemaChange.CreateTable create) {
                create(create.schema());
            } else if (change instanceof SchemaChange.DropTable drop) {
                drop(drop.name());
            } else if (change instanceof SchemaChange.TruncateTable truncate) {
                truncate(truncate.name());
            } else if (change instanceof SchemaChange.RenameTable rename) {
                rename(rename.from(), rename.to(), changes.subList(i + 1, changes.size()));
            } else if (change instanceof SchemaChange.AlterTable alter) {
                alter(alter);
            } else if (change instanceof SchemaChange.CopyAgain copy) {
                copyAgain(copy.name(), copy.reason());
            } else if (change instanceof SchemaChange.DefineView define) {
                defineView(define.view());
            } else if (change instanceof SchemaChange.DropView drop && workspace.hasView(drop.name())) {
                workspace.editViews().remove(drop.name());
            }
        }
    }

    private void copyAgain(TableName name, String reason) {
        if (workspace.follows(name)) {
            workspace.renew(name, new UndecodableException(reason));
        }
    }

    private void defineView(View view) {
        if (workspace.selection().ruleFor(view.name()).isPresent()) {
            workspace.editViews().put(view.name(), view);
        }
    }

    private void dropDatabase(String name) {
        workspace.tables().stream()
                .filter(table -> table.database().equals(name))
                .toList()
                .forEach(this::drop);
        workspace.editViews().keySet().removeIf(view -> view.database().equals(name));
        workspace.editDatabases().remove(name);
    }

    void drop(TableName name) {
        TrackedTable table = workspace.table(name);
        if (table != null) {
            tables.drop(table.stored());
            workspace.remove(name);
            if (workspace.selection().includes(name)) {
                drifts.dropped(name);
                histories.mark(name, "drop", null);
            }
        }
    }

    private void create(TableSchema schema) {
        TableName name = schema.name();
        if (!workspace.follows(name)) {
            return;
        }
        drop(name);
        workspace.put(new TrackedTable(name, schema, null, null, 0));
        if (workspace.selection().includes(name)) {
            empty(name, 1);
        }
    }

    private void truncate(TableName name) {
        TrackedTable table = workspace.table(name);
        if (table != null && table.recopy() != null) {
            copyAgain(name, "it was truncated during its copy");
        } else if (table != null && table.stored() != null) {
            histories.mark(name, "truncate", null);
            empty(name, table.copies());
        }
    }

    private void empty(TableName name, int copies) {
        TrackedTable table = Objects.requireNonNull(workspace.table(name));
        TableSchema schema = table.currentSchema();
        if (schema != null) {
            tables.drop(table.stored());
            StoredTable stored =
                    NeedsCopyException.blaming(name, () -> tables.describe(schema, tables.freeName(name), Set.of()));
            tables.create(schema, stored);
            workspace.put(new TrackedTable(name, schema, stored, null, copies));
            workspace.changeRows(name, 0);
        }
    }

    /** Drops the columns that the selection now excludes; null if that leaves none. */
    @Nullable
    StoredTable withoutExcludedColumns(StoredTable stored) {
        TableSchema schema = stored.schema();
        if (workspace.project(schema).columns().isEmpty()) {
            tables.drop(stored);
            return null;
        }
        List<SchemaChange.Origin> origins = schema.columns().stream()
                .<SchemaChange.Origin>map(column -> new SchemaChange.Kept(column.name()))
                .toList();
        StoredTable narrowed = alteration.apply(stored, new SchemaChange.AlterTable(schema, origins));
        return new StoredTable(
                narrowed.schema(), narrowed.storedName(), true, narrowed.datesAsText(), narrowed.textFacts());
    }

    private void alter(SchemaChange.AlterTable change) {
        TableName name = change.after().name();
        TrackedTable table = workspace.table(name);
        if (table == null || table.recopy() != null) {
            copyAgain(name, "it was altered during its copy");
            return;
        }
        StoredTable old = table.stored();
        if (old != null) {
            drifts.altered(change);
        }
        StoredTable altered =
                old == null ? null : NeedsCopyException.blaming(name, () -> alteration.apply(old, change));
        workspace.put(new TrackedTable(name, change.after(), altered, null, table.copies()));
        workspace.changeRows(name, workspace.rowCount(name));
    }

    private void rename(TableName from, TableName to, List<SchemaChange> later) {
        if (workspace.hasView(from)) {
            View view = Objects.requireNonNull(workspace.editViews().remove(from));
            defineView(new View(
                    to, view.columnNames(), view.select(), view.defaultDatabase(), view.connectionCollation()));
            return;
        }
        TrackedTable table = workspace.table(from);
        StoredTable stored = table == null ? null : table.stored();
        Selection selection = workspace.selection();
        if (table != null
                && stored != null
                && selection.includes(to)
                && selection.excludedColumns(from).equals(selection.excludedColumns(to))) {
            move(table, stored, to);
            return;
        }
        boolean isParent = table != null && !workspace.cascades().from(from).isEmpty();
        // In an online schema change another table takes the name, and the old copy answers until that one is copied.
        if (later.stream()
                .noneMatch(change -> change instanceof SchemaChange.RenameTable next
                        && next.to().equals(from))) {
            drop(from);
        }
        if (isParent || workspace.follows(to)) {
            workspace.renew(to, new UndecodableException("it was renamed from " + from));
        }
    }

    private void move(TrackedTable table, StoredTable stored, TableName to) {
        long rows = workspace.rowCount(table.name());
        drop(to);
        workspace.remove(table.name());
        drifts.renamed(table.name(), to);
        histories.mark(table.name(), "drop", "it was renamed to " + to);
        histories.mark(to, "gap", table.name() + " took its place");
        TableName storedName = tables.freeName(to);
        tables.move(stored.storedName(), storedName);
        StoredTable moved = new StoredTable(
                stored.schema().withName(to),
                storedName,
                stored.omitsColumns(),
                stored.datesAsText(),
                stored.textFacts());
        workspace.put(new TrackedTable(
                to, Objects.requireNonNull(table.lastSchema()).withName(to), moved, table.recopy(), table.copies()));
        workspace.changeRows(to, rows);
        if (table.recopy() != null) {
            copyAgain(to, table.recopy().reason());
        }
    }
}
