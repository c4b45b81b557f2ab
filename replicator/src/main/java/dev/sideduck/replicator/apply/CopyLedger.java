package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.CopyProgress;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.HashMap;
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
    private static final CopyCause UNKNOWN_ROWS = CopyCause.of("rows were logged for it, though its creation was not");

    private final StoreConnection store;
    private final Workspace workspace;
    private final StoredTables tables;
    private final LiveTables live;
    private final SchemaChanges schemaChanges;
    private final Spool spool;
    private final ChildActions actions;
    private final ChangeRecorder recorder;
    private final CopyReplay replay;
    private final DriftLog drifts;
    private final PollLedger polls;
    private final Exclusions exclusions;
    private long statements;

    CopyLedger(
            StoreConnection store,
            Workspace workspace,
            StoredTables tables,
            LiveTables live,
            SchemaChanges schemaChanges,
            Spool spool,
            ChildActions actions,
            ChangeRecorder recorder,
            CopyReplay replay,
            DriftLog drifts,
            PollLedger polls) {
        this.store = store;
        this.workspace = workspace;
        this.tables = tables;
        this.live = live;
        this.schemaChanges = schemaChanges;
        this.spool = spool;
        this.actions = actions;
        this.recorder = recorder;
        this.replay = replay;
        this.drifts = drifts;
        this.polls = polls;
        this.exclusions = new Exclusions(workspace);
    }

    PollLedger polls() {
        return polls;
    }

    /** Copies a table again because an administrator asked. */
    void resync(TableName name) {
        TrackedTable table = workspace.table(name);
        CopyAttempt attempt = table == null ? null : table.attempt();
        if (table instanceof TrackedTable.Live fed) {
            workspace.put(fed.resync(Ids.next(), CopyCause.of("an administrator asked for it")));
        } else if (table != null && attempt != null) {
            workspace.put(table.withAttempt(attempt.withoutFailures()));
        }
        polls.resync(name);
    }

    ChangeRecorder recorder() {
        return recorder;
    }

    /** The tables and views that the copy holds or wants. */
    Set<TableName> names() {
        Set<TableName> names = new HashSet<>(workspace.tables());
        names.addAll(workspace.views().keySet());
        return names;
    }

    /** A number that grows with each statement that had an effect. */
    long statements() {
        return statements;
    }

    void noteStatement() {
        statements++;
        recorder.noteStatement();
    }

    /** Rows came for a table that is not tracked, perhaps because its creation was not logged. */
    void sawUntracked(TableName name) {
        if (workspace.selection().includes(name) && !workspace.isLeftOut(name)) {
            workspace.copies().restartCopy(name, UNKNOWN_ROWS);
        }
    }

    /** Those of the databases that may have selected tables. */
    List<String> selected(Set<String> databases) {
        return databases.stream()
                .filter(workspace.selection()::includesDatabase)
                .toList();
    }

    /** Whether a table is selected, and neither a listing nor the binlog has told of it. */
    boolean isUnheardOf(TableName name) {
        return workspace.selection().includes(name) && !workspace.isLeftOut(name) && workspace.table(name) == null;
    }

    void copyUnheardOf(TableName name) {
        if (isUnheardOf(name)) {
            workspace.copies().restartCopy(name, CopyCause.FIRST_COPY);
        }
    }

    /** Brings the tracked tables in line with the selection, and gives up the copies that cannot be resumed. */
    void resume() {
        polls.resume();
        new Reselection(workspace, schemaChanges).apply();
    }

    /** The binlog that would lead on from the stored position is gone. */
    void startOver(String reason) {
        spool.clear();
        workspace.editViews().clear();
        workspace.editFunctions().clear();
        workspace.editLeftOut().clear();
        workspace.discoveredFor("");
        copyAll(reason);
    }

    void copyAll(String reason) {
        List.copyOf(workspace.tables()).forEach(name -> workspace.copies().restartCopy(name, CopyCause.of(reason)));
    }

    void copyAgain(TableName name, UndecodableException reason) {
        workspace.copies().copyAgain(name, NeedsCopyException.causeOf(reason));
    }

    /** Asks for new copies of a table whose changes were missed, and of the tables that they may have reached. */
    void copyWithChildren(TableName name, String reason) {
        if (workspace.table(name) != null && workspace.selection().includes(name) && !workspace.isLeftOut(name)) {
            workspace.copies().copyAgain(name, CopyCause.of(reason));
        }
        actions.copyDescendants(workspace.cascades().from(name), reason);
    }

    /** Takes in a listing, unless a statement may have outdated it since the count was {@code statementsBefore}. */
    boolean discover(SourceListing listing, long statementsBefore) {
        if (statements != statementsBefore) {
            return false;
        }
        new ListingIntake(workspace, schemaChanges, polls).takeIn(listing);
        return true;
    }

    /** Starts spooling for the attempts that still stand. A table with neither a schema nor a refusal does not exist. */
    void define(
            Map<TableName, Long> attempts,
            Map<TableName, TableSchema> schemas,
            Map<TableName, String> refusals,
            long statementsBefore) {
        // A statement on a parent can change a child's foreign keys without naming the child.
        List<TableName> standing = attempts.keySet().stream()
                .filter(name -> attempt(name, Objects.requireNonNull(attempts.get(name))) != null)
                .filter(name -> statements == statementsBefore
                        || actingKeys(schemas.get(name)).isEmpty())
                .toList();
        for (TableName name : standing) {
            if (!actingKeys(Objects.requireNonNull(workspace.table(name)).lastSchema())
                    .containsAll(actingKeys(schemas.get(name)))) {
                actions.copyDescendants(
                        workspace.cascades().from(name),
                        "foreign-key actions may have passed through " + name + " unseen");
            }
        }
        for (TableName name : standing) {
            // Defining one table may have replaced another's attempt.
            TrackedTable table = attempt(name, Objects.requireNonNull(attempts.get(name)));
            if (table != null && refusals.containsKey(name)) {
                schemaChanges.foundUnfit(name, refusals.get(name), schemas.get(name));
            } else if (table != null) {
                define(table, schemas.get(name));
            }
        }
    }

    private void define(TrackedTable table, @Nullable TableSchema schema) {
        TableName name = table.name();
        if (schema == null) {
            schemaChanges.drop(name);
            if (Objects.requireNonNull(table.attempt()).reason().equals(UNKNOWN_ROWS.reason())) {
                workspace.editLeftOut().put(name, "rows are logged for it, but the source has no such table");
            }
        } else if (!workspace.selection().includes(name)) {
            workspace.editLeftOut().remove(name);
            workspace.put(new TrackedTable.Parent(name, schema));
        } else if (table.live() != null
                && !Set.copyOf(actingKeys(table.lastSchema())).equals(Set.copyOf(actingKeys(schema)))) {
            workspace
                    .copies()
                    .restartCopy(name, CopyCause.of("its foreign keys are not those that the binlog told of"));
        } else {
            stage(table, schema);
        }
    }

    private static List<ForeignKey> actingKeys(@Nullable TableSchema schema) {
        return schema == null
                ? List.of()
                : schema.foreignKeys().stream().filter(CascadeGraph::acts).toList();
    }

    private void stage(TrackedTable table, TableSchema schema) {
        CopyAttempt wanted = Objects.requireNonNull(table.attempt());
        TableSchema known = table.lastSchema();
        if (known != null) {
            exclusions.reread(known, schema);
        } else if (!wanted.reason().equals(CopyCause.FIRST_COPY.reason())) {
            exclusions.created(schema);
        }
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
            workspace.put(table.staged(new CopyAttempt.Staging(schema, staging)));
        } catch (UndecodableException e) {
            workspace.copies().retry(table, NeedsCopyException.causeOf(e));
        }
    }

    /** Whether a copy's spool holds changes between two boundaries. */
    boolean changedBetween(long id, FileOffset from, FileOffset to) {
        return spool.hasEntries(Spool.ofCopy(id), from, to);
    }

    /** Replaces a failed attempt with a new one. */
    void retry(TableName name, long id, CopyCause cause) {
        TrackedTable table = attempt(name, id);
        if (table != null) {
            workspace.copies().retry(table, cause);
        }
    }

    /**
     * Replays the spool over finished copies of one snapshot, and puts them in the old ones' places. Returns whether their
     * attempts still stood.
     */
    boolean publish(List<FinishedCopy> copies) {
        Map<FinishedCopy, CopyAttempt.Staging> staged = new HashMap<>();
        long group = 0;
        for (FinishedCopy copy : copies) {
            TrackedTable table = attempt(copy.table(), copy.id());
            if (table == null) {
                return false;
            }
            staged.put(copy, Objects.requireNonNull(table.staging()));
            group = Objects.requireNonNull(table.attempt()).group();
        }
        replay(copies.get(0).table(), staged, group).forEach((name, replayed) -> {
            TrackedTable table = Objects.requireNonNull(workspace.table(name));
            StoredTable staging = Objects.requireNonNull(table.staging()).table();
            workspace.put(table.copied(
                    live.replace(table.stored(), staging.withTextFacts(replayed.textFacts()), replayed.rowCount())));
        });
        return true;
    }

    private Map<TableName, TableWriter> replay(
            TableName first, Map<FinishedCopy, CopyAttempt.Staging> copies, long group) {
        workspace.noteRewrite(first, true);
        try {
            return NeedsCopyException.blaming(first, () -> replay.run(copies, group));
        } catch (NeedsCopyException e) {
            throw new NeedsCopyException(e.table(), e.copyCause(), true);
        }
    }

    /** Puts a rewritten table in the live one's place, unless the recorder has missed something. Returns whether it did. */
    boolean swapIn(ChangeRecorder.Ticket ticket, FinishedCopy copy, @Nullable String sortedBy) {
        if (!recorder.holds(ticket)) {
            return false;
        }
        TrackedTable table = Objects.requireNonNull(workspace.table(copy.table()));
        StoredTable old = Objects.requireNonNull(table.live());
        StoredTable rewritten = new StoredTable(
                old.schema(), ticket.besides(old), old.omitsColumns(), old.datesAsText(), copy.textFacts());
        NeedsCopyException.blamingRun(table.name(), () -> {
            CopyAttempt.Staging staging =
                    new CopyAttempt.Staging(Objects.requireNonNull(table.lastSchema()), rewritten);
            TableWriter replayed = Objects.requireNonNull(
                    replay.run(Map.of(copy, staging), copy.id()).get(table.name()));
            if (replayed.rowCount() != workspace.rowCount(table.name())) {
                throw new UndecodableException("rewriting it gave another number of rows");
            }
        });
        live.swap(old, rewritten.storedName());
        workspace.put(table.withStored(old.withStorage(store.tables().pathColumns(old.storedName()), sortedBy)));
        return true;
    }

    private @Nullable TrackedTable attempt(TableName name, long id) {
        TrackedTable table = workspace.table(name);
        CopyAttempt attempt = table == null ? null : table.attempt();
        return attempt != null && attempt.id() == id ? table : null;
    }

    /** Removes what finished and abandoned copies left, except those that a thread is still writing. */
    void sweep(Set<Long> running) {
        Set<Long> ids = new HashSet<>(running);
        ids.add(0L);
        ids.addAll(recorder.ids());
        workspace.all().stream()
                .map(TrackedTable::attempt)
                .filter(Objects::nonNull)
                .forEach(attempt -> ids.add(attempt.id()));
        String list = ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
        tables.dropStagingExcept(ids);
        spool.keepOnlyCopies(list);
        CopyProgress.keepOnly(store, list);
    }
}
