package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.CopyProgress;
import dev.sideduck.replicator.store.Recopy;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TrackedTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The writer's side of copying. A table is first wanted; then defined, from when its changes are spooled; then
 * published. The definition is read from the source at some moment, and counts only if the stream gets past that moment
 * without meeting a statement that concerns the table.
 */
public final class CopyLedger {
    /** The reason for a table's first copy. */
    public static final String FIRST_COPY = "it has not been copied yet";

    private final StoreConnection store;
    private final Workspace workspace;
    private final StoredTables tables;
    private final SchemaChanges schemaChanges;
    private final Spool spool;
    private final ChildActions actions;
    private final Watch watch;
    private final CopyReplay replay;
    private final DriftLog drifts;
    private final PollLedger polls;
    private final Set<TableName> ignored = new HashSet<>();
    private long statements;

    CopyLedger(
            StoreConnection store,
            Workspace workspace,
            StoredTables tables,
            SchemaChanges schemaChanges,
            Spool spool,
            ChildActions actions,
            Watch watch,
            CopyReplay replay,
            DriftLog drifts,
            PollLedger polls) {
        this.store = store;
        this.workspace = workspace;
        this.tables = tables;
        this.schemaChanges = schemaChanges;
        this.spool = spool;
        this.actions = actions;
        this.watch = watch;
        this.replay = replay;
        this.drifts = drifts;
        this.polls = polls;
    }

    public PollLedger polls() {
        return polls;
    }

    /** Copies a table again because an administrator asked. */
    public void resync(TableName name) {
        workspace.resync(name);
        polls.resync(name);
    }

    public Watch watch() {
        return watch;
    }

    /** A number that grows with each statement that had an effect. */
    public long statements() {
        return statements;
    }

    void noteStatement() {
        statements++;
        watch.noteStatement();
        ignored.clear();
    }

    /** Rows came for a table that is not tracked, perhaps because its creation was not logged. */
    void sawUntracked(TableName name) {
        if (ignored.add(name) && workspace.selection().includes(name)) {
            workspace.copyAgain(name, new UndecodableException(FIRST_COPY));
        }
    }

    /** Brings the tracked tables in line with the selection, and gives up the copies that cannot be resumed. */
    public void resume() {
        polls.resume();
        Selection selection = workspace.selection();
        for (TrackedTable table : List.copyOf(workspace.all())) {
            TableName name = table.name();
            Recopy recopy = table.recopy();
            if (!selection.includes(name)) {
                unselect(table);
            } else if (recopy != null && (recopy.exact() || !hasSelectedColumns(table, recopy.staging()))) {
                workspace.renew(name, new UndecodableException(recopy.reason()));
            } else if (recopy == null && table.stored() == null) {
                workspace.renew(name, new UndecodableException(FIRST_COPY));
            }
            if (selection.includes(name) && !hasSelectedColumns(table, table.stored())) {
                reselectColumns(Objects.requireNonNull(workspace.table(name)));
            }
        }
        workspace.editViews().keySet().removeIf(name -> selection.ruleFor(name).isEmpty());
        workspace.editDatabases().keySet().removeIf(name -> !selection.includesDatabase(name));
    }

    private void unselect(TrackedTable table) {
        boolean needed = workspace.cascades().reach(workspace.cascades().from(table.name())).stream()
                .anyMatch(edge -> workspace.selection().includes(edge.child()));
        if (!needed || table.copies() > 0 || table.recopy() != null) {
            schemaChanges.drop(table.name());
            if (needed && table.currentSchema() != null) {
                workspace.put(new TrackedTable(table.name(), table.currentSchema(), null, null, 0));
            } else if (needed) {
                workspace.renew(table.name(), new UndecodableException(FIRST_COPY));
            }
        }
    }

    private boolean hasSelectedColumns(TrackedTable table, @Nullable StoredTable stored) {
        if (stored == null) {
            return true;
        }
        boolean current = table.lastSchema() != null
                && (table.recopy() == null || stored.equals(table.recopy().staging()));
        TableSchema schema = current ? Objects.requireNonNull(table.lastSchema()) : stored.schema();
        return workspace.project(schema).columns().equals(stored.schema().columns());
    }

    // Columns that are now excluded go at once; ones that are no longer excluded need a copy.
    private void reselectColumns(TrackedTable table) {
        StoredTable stored = Objects.requireNonNull(table.stored());
        StoredTable narrowed = schemaChanges.withoutExcludedColumns(stored);
        TrackedTable changed = table.withStored(narrowed);
        workspace.put(changed);
        if (narrowed == null || !hasSelectedColumns(changed, narrowed)) {
            workspace.copyAgain(table.name(), new UndecodableException("other columns are selected"));
        }
        workspace.changeRows(table.name(), narrowed == null ? 0 : workspace.rowCount(table.name()));
    }

    /** The binlog that would lead on from the stored position is gone. */
    public void startOver(String reason) {
        spool.clear();
        workspace.editViews().clear();
        workspace.discoveredFor("");
        copyAll(reason);
    }

    void copyAll(String reason) {
        List.copyOf(workspace.tables()).forEach(name -> workspace.renew(name, new UndecodableException(reason)));
    }

    public void copyAgain(TableName name, UndecodableException reason) {
        workspace.copyAgain(name, reason);
    }

    /** Asks for new copies of a table whose changes were missed, and of the tables that they may have reached. */
    void copyWithChildren(TableName name, String reason) {
        if (workspace.table(name) != null && workspace.selection().includes(name)) {
            workspace.copyAgain(name, new UndecodableException(reason));
        }
        actions.strand(workspace.cascades().from(name), reason);
    }

    /** Takes in a listing, unless a statement may have outdated it since the count was {@code statementsBefore}. */
    public boolean discover(Listing listing, long statementsBefore) {
        if (statements != statementsBefore) {
            return false;
        }
        workspace.editDatabases().clear();
        workspace.editDatabases().putAll(listing.databases());
        listing.views().forEach(view -> workspace.editViews().put(view.name(), view));
        polls.list(listing.tables(), listing.moment());
        listing.tables().stream()
                .filter(name -> workspace.selection().includes(name) && workspace.table(name) == null)
                .forEach(name -> workspace.renew(name, new UndecodableException(FIRST_COPY)));
        workspace.discoveredFor(listing.fingerprint());
        return true;
    }

    /** Starts spooling for the attempts that still stand. A table that has no schema here does not exist. */
    public void define(Map<TableName, Long> attempts, Map<TableName, TableSchema> schemas, long statementsBefore) {
        // A statement on a parent can change a child's foreign keys without naming the child.
        List<TableName> standing = attempts.keySet().stream()
                .filter(name -> attempt(name, Objects.requireNonNull(attempts.get(name))) != null)
                .filter(name -> statements == statementsBefore
                        || actingKeys(schemas.get(name)).isEmpty())
                .toList();
        for (TableName name : standing) {
            if (!actingKeys(Objects.requireNonNull(workspace.table(name)).lastSchema())
                    .containsAll(actingKeys(schemas.get(name)))) {
                actions.strand(
                        workspace.cascades().from(name),
                        "foreign-key actions may have passed through " + name + " unseen");
            }
        }
        for (TableName name : standing) {
            TableSchema schema = schemas.get(name);
            if (schema == null) {
                schemaChanges.drop(name);
                ignored.add(name);
            } else if (workspace.selection().includes(name)) {
                stage(Objects.requireNonNull(workspace.table(name)), schema);
            } else {
                workspace.put(new TrackedTable(name, schema, null, null, 0));
            }
        }
    }

    private static List<ForeignKey> actingKeys(@Nullable TableSchema schema) {
        return schema == null
                ? List.of()
                : schema.foreignKeys().stream().filter(CascadeGraph::acts).toList();
    }

    private void stage(TrackedTable table, TableSchema schema) {
        Recopy wanted = Objects.requireNonNull(table.recopy());
        Set<String> datesAsText = new HashSet<>(wanted.datesAsText());
        if (table.stored() != null) {
            datesAsText.addAll(table.stored().datesAsText());
            drifts.reread(
                    schema,
                    Objects.requireNonNull(table.lastSchema()).columns().stream()
                            .map(Column::name)
                            .toList());
        }
        try {
            StoredTable staging =
                    tables.describe(schema, StoredTables.stagingName(table.name(), wanted.id()), datesAsText);
            tables.create(schema, staging);
            boolean keyless =
                    schema.rowKey().filter(staging.schema().indexes()::contains).isEmpty();
            Recopy staged = new Recopy(
                    wanted.id(),
                    wanted.reason(),
                    wanted.asOf(),
                    datesAsText,
                    wanted.exact() || keyless,
                    false,
                    staging);
            workspace.put(new TrackedTable(table.name(), schema, table.stored(), staged, table.copies()));
        } catch (UndecodableException e) {
            workspace.renew(table.name(), e);
        }
    }

    /** Whether a copy's spool holds changes between two boundaries. */
    public boolean changedBetween(long id, FileOffset from, FileOffset to) {
        return spool.hasEntries(Spool.ofCopy(id), from, to);
    }

    /** Replaces a failed attempt with a new one. */
    public void retry(TableName name, long id, UndecodableException reason) {
        if (attempt(name, id) != null) {
            workspace.renew(name, reason);
        }
    }

    /** Replays the spool over a finished copy and puts it in the old one's place. Returns whether the attempt still stood. */
    public boolean publish(FinishedCopy copy) {
        TableName name = copy.table();
        TrackedTable table = attempt(name, copy.id());
        if (table == null) {
            return false;
        }
        TableSchema schema = Objects.requireNonNull(table.lastSchema());
        StoredTable staging =
                Objects.requireNonNull(Objects.requireNonNull(table.recopy()).staging());
        TableWriter replayed = NeedsCopyException.blaming(name, () -> replay.run(schema, staging, copy));
        StoredTable stored = tables.replace(table.stored(), staging.withTextFacts(replayed.textFacts()));
        workspace.put(new TrackedTable(name, schema, stored, null, table.copies() + 1));
        workspace.changeRows(name, replayed.rowCount());
        return true;
    }

    /** Puts a rewritten table in the live one's place, unless the watch has missed something. Returns whether it did. */
    public boolean swapIn(Watch.Ticket ticket, FinishedCopy copy) {
        if (!watch.holds(ticket)) {
            return false;
        }
        TrackedTable table = Objects.requireNonNull(workspace.table(copy.table()));
        StoredTable live = Objects.requireNonNull(table.live());
        StoredTable rewritten = new StoredTable(
                live.schema(), ticket.besides(live), live.omitsColumns(), live.datesAsText(), copy.textFacts());
        NeedsCopyException.blamingRun(table.name(), () -> {
            TableWriter replayed = replay.run(Objects.requireNonNull(table.lastSchema()), rewritten, copy);
            if (replayed.rowCount() != workspace.rowCount(table.name())) {
                throw new UndecodableException("rewriting it gave another number of rows");
            }
        });
        tables.drop(live);
        tables.move(rewritten.storedName(), live.storedName());
        return true;
    }

    private @Nullable TrackedTable attempt(TableName name, long id) {
        TrackedTable table = workspace.table(name);
        return table != null && table.recopy() != null && table.recopy().id() == id ? table : null;
    }

    /** Removes what finished and abandoned copies left, except those that a thread is still writing. */
    public void sweep(Set<Long> running) {
        Set<Long> ids = new HashSet<>(running);
        ids.add(0L);
        ids.addAll(watch.ids());
        workspace.all().stream()
                .map(TrackedTable::recopy)
                .filter(Objects::nonNull)
                .forEach(recopy -> ids.add(recopy.id()));
        String list = ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
        tables.dropStagingExcept(ids);
        spool.keepOnlyCopies(list);
        CopyProgress.keepOnly(store, list);
    }
}
