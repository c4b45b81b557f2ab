package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.ddl.StatementInterpreter;
import dev.sideduck.replicator.inspect.TableAccess;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a statement's resolved effects to the tracked definitions and the stored tables. */
final class SchemaChanges {
    private final Workspace workspace;
    private final LiveTables live;
    private final DriftLog drifts;

    private final Exclusions exclusions;
    private final SourceTables source;
    private final PartitionRows partitionRows;

    SchemaChanges(
            Workspace workspace, LiveTables live, DriftLog drifts, SourceTables source, PartitionRows partitionRows) {
        this.source = source;
        this.partitionRows = partitionRows;
        this.workspace = workspace;
        this.live = live;
        this.drifts = drifts;

        this.exclusions = new Exclusions(workspace);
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
            } else if (change instanceof SchemaChange.DropView drop) {
                workspace.editViews().remove(drop.name());
                workspace.editLeftOut().remove(drop.name());
            } else if (change instanceof SchemaChange.DeleteRows delete) {
                deleteRows(delete);
            } else if (change instanceof SchemaChange.DefineFunction define) {
                workspace.editFunctions().put(define.function().name(), define.function());
            } else if (change instanceof SchemaChange.DropFunction drop) {
                workspace.editFunctions().remove(drop.name());
            } else if (change instanceof SchemaChange.LeaveOut left) {
                leaveOut(left.name(), left.reason());
            } else if (change instanceof SchemaChange.ListAgain) {
                source.listAgain();
            }
        }
    }

    private void copyAgain(TableName name, String reason) {
        if (workspace.follows(name)) {
            workspace.editLeftOut().remove(name);
            workspace.copies().restartCopy(name, CopyCause.of(reason));
        }
    }

    private void leaveOut(TableName name, String reason) {
        drop(name);
        workspace.editViews().remove(name);
        workspace.editLeftOut().put(name, reason);
        if (!workspace.cascades().from(name).isEmpty()) {
            workspace.copies().restartCopy(name, CopyCause.FIRST_COPY);
        }
    }

    /** Leaves out what the source, rather than a statement, shows to be unfit. Writes through it may have gone by. */
    void foundUnfit(TableName name, String reason) {
        leaveOut(name, reason);
        apply(StatementInterpreter.afterRowsOf(name, workspace));
    }

    /** A parent is still followed for its foreign-key actions, with as much of a definition as the source shows. */
    void foundUnfit(TableName name, String reason, @Nullable TableSchema shown) {
        foundUnfit(name, reason);
        if (workspace.table(name) != null) {
            workspace.put(new TrackedTable.Parent(name, shown));
        }
    }

    private void defineView(View view) {
        TableName name = view.name();
        if (workspace.selection().ruleFor(name).isEmpty()) {
            return;
        } else if (source.access(name).readable()) {
            workspace.editLeftOut().remove(name);
            workspace.editViews().put(name, view);
        } else {
            leaveOut(name, LeftOutReasons.hiddenView(name));
        }
    }

    private void deleteRows(SchemaChange.DeleteRows change) {
        TrackedTable table = workspace.table(change.name());
        if (table != null && table.live() != null && partitionRows.delete(table, change.condition())) {
            putChanged(table, "it lost a partition's rows during its copy");
        } else if (!(table instanceof TrackedTable.Parent)) {
            copyAgain(change.name(), "a partition operation changed its rows");
        }
    }

    private void dropDatabase(String name) {
        workspace.tables().stream()
                .filter(table -> table.database().equals(name))
                .toList()
                .forEach(this::drop);
        workspace.editViews().keySet().removeIf(view -> view.database().equals(name));
        workspace
                .editFunctions()
                .keySet()
                .removeIf(function -> function.database().equals(name));
        workspace.editLeftOut().keySet().removeIf(table -> table.database().equals(name));
        workspace.editDatabases().remove(name);
    }

    void drop(TableName name) {
        if (workspace.isLeftOut(name)) {
            workspace.editLeftOut().remove(name);
        }
        TrackedTable table = workspace.table(name);
        if (table != null) {
            if (table.stored() != null || workspace.selection().includes(name)) {
                live.drop(name, table.stored());
            }
            workspace.remove(name);
            if (workspace.selection().includes(name)) {
                drifts.dropped(name);
            }
        }
    }

    private void create(TableSchema schema) {
        TableName name = schema.name();
        if (!workspace.follows(name)) {
            return;
        }
        drop(name);
        TableAccess access = source.access(name);
        if (access.refusal().isPresent()) {
            leaveOut(name, access.refusal().get());
            return;
        }
        exclusions.created(schema);
        workspace.put(new TrackedTable.Parent(name, schema));
        if (access.engine() != null && !access.engine().equalsIgnoreCase(schema.engine())) {
            copyAgain(name, "the source gave it another engine than its statement told");
        }
        // The batch may have failed on this table before.
        if (workspace.selection().includes(name) && workspace.table(name) instanceof TrackedTable.Parent) {
            workspace.put(new TrackedTable.Live(schema, live.create(schema), 1, 0));
        }
    }

    private void truncate(TableName name) {
        TrackedTable table = workspace.table(name);
        if (table != null && table.live() != null) {
            TableSchema schema = Objects.requireNonNull(table.lastSchema());
            putChanged(table.withStored(live.truncate(schema, table.live())), "it was truncated during its copy");
        } else if (table != null && table.attempt() != null) {
            copyAgain(name, "it was truncated during its copy");
        }
    }

    /** Takes note of a statement that was repeated on a table's copy, and that spoils any other copy under way. */
    private void putChanged(TrackedTable table, String reason) {
        workspace.put(table.attempt() == null ? table : table.retry(Ids.next(), CopyCause.of(reason)));
    }

    /** Drops the columns that the selection now excludes; null if that leaves none. */
    @Nullable
    StoredTable withoutExcludedColumns(StoredTable stored) {
        TableSchema schema = stored.schema();
        if (workspace.project(schema).columns().isEmpty()) {
            live.withdraw(stored);
            return null;
        }
        List<SchemaChange.Origin> origins = schema.columns().stream()
                .<SchemaChange.Origin>map(column -> new SchemaChange.Kept(column.name()))
                .toList();
        StoredTable narrowed = live.alter(stored, new SchemaChange.AlterTable(schema, origins));
        return new StoredTable(
                narrowed.schema(), narrowed.storedName(), true, narrowed.datesAsText(), narrowed.textFacts());
    }

    private void alter(SchemaChange.AlterTable change) {
        TableName name = change.after().name();
        TrackedTable table = workspace.table(name);
        exclusions.altered(change);
        StoredTable old = table == null ? null : table.live();
        if (table != null && old != null) {
            workspace.noteRewrite(name, false);
            drifts.altered(change);
            StoredTable altered = NeedsCopyException.blaming(name, () -> live.alter(old, change));
            putChanged(table.withCopy(change.after(), altered, table.changedIn()), "it was altered during its copy");
            workspace.noteChange(name);
        } else if (table instanceof TrackedTable.Parent) {
            workspace.put(new TrackedTable.Parent(name, change.after()));
        } else {
            copyAgain(name, "it was altered during its copy");
        }
    }

    private void rename(TableName from, TableName to, List<SchemaChange> later) {
        if (workspace.views().containsKey(from)) {
            View view = Objects.requireNonNull(workspace.editViews().remove(from));
            defineView(new View(
                    to,
                    view.columnNames(),
                    view.select(),
                    view.defaultDatabase(),
                    view.connectionCollation(),
                    view.definerRights()));
            return;
        }
        TrackedTable table = workspace.table(from);
        StoredTable stored = table == null ? null : table.stored();
        String leftOut = workspace.leftOut().get(from);
        exclusions.renamed(from, to);
        if (table != null
                && stored != null
                && workspace.selection().includes(to)
                && keepsColumns(stored, to)
                && (isRenamedAgain(to, later) || source.access(to).readable())) {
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
        if (leftOut != null && !workspace.follows(to)) {
            leaveOut(to, leftOut);
        } else if (isParent || workspace.follows(to)) {
            workspace.editLeftOut().remove(to);
            workspace.copies().restartCopy(to, CopyCause.of("it was renamed from " + from));
        }
    }

    private static boolean isRenamedAgain(TableName name, List<SchemaChange> later) {
        return later.stream()
                .anyMatch(change -> change instanceof SchemaChange.RenameTable next
                        && next.from().equals(name));
    }

    /** Whether the table's new name excludes none of the columns that its copy has. Those that it lacks stay excluded. */
    private boolean keepsColumns(StoredTable stored, TableName to) {
        return workspace.excludedColumns(to).stream()
                .allMatch(column -> stored.schema().indexOf(column) < 0);
    }

    private void move(TrackedTable table, StoredTable stored, TableName to) {
        live.apply(table.name());
        long rows = workspace.rowCount(table.name());
        workspace.noteRewrite(table.name(), false);
        drop(to);
        workspace.remove(table.name());
        drifts.renamed(table.name(), to);
        StoredTable moved = live.rename(stored, to, rows);
        TableSchema schema = Objects.requireNonNull(table.lastSchema()).withName(to);
        putChanged(table.withCopy(schema, moved, table.changedIn()), "it was renamed during its copy");
    }
}
