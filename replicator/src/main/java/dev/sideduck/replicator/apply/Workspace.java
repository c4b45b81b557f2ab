package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.ddl.TrackedSchemas;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Epochs;
import dev.sideduck.replicator.tables.HistoryTable;
import dev.sideduck.replicator.tables.InheritedExclusion;
import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.tables.PendingTable;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.tables.Suspect;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The writer's view of the tables, through which every change of their state passes. For the writer's thread alone. */
public final class Workspace implements TrackedSchemas {
    // Seeded from the clock, so that a copy never takes the id of one whose remains are still in the file.
    private static final AtomicLong IDS = new AtomicLong(System.currentTimeMillis() * 1000);

    private static final long WHOLE_TABLE_BYTES = 1L << 50;

    private final SourceServer server;
    private final Selection selection;
    private final LongSupplier asOf;
    private Consumer<ChangeSet> onMissedChanges = missed -> {};
    private Contents committed;
    private Epochs epochs;
    private Draft draft;

    /** Starts from a commit. {@code asOf} tells up to when the committed rows are known to be complete. */
    public Workspace(Contents committed, SourceServer server, Selection selection, LongSupplier asOf) {
        this.committed = committed;
        this.server = server;
        this.selection = selection;
        this.asOf = asOf;
        epochs = Epochs.of(committed.definitions().tables().values());
        draft = newDraft();
    }

    public static long newId() {
        return IDS.incrementAndGet();
    }

    private Draft newDraft() {
        Draft fresh = new Draft(committed);
        fresh.redefined = !server.equals(committed.definitions().server());
        return fresh;
    }

    /** Goes back to the last commit. */
    public void rollBack() {
        draft = newDraft();
    }

    /** What a commit now would hold. Parts that did not change are the last commit's own. */
    public Contents contents(Pending pending) {
        long epoch = (draft.redefined ? Epochs.of(draft.tables.values()) : epochs).forChanges();
        for (TableName name : draft.touched) {
            TrackedTable table = draft.tables.get(name);
            StoredTable live = table == null ? null : table.live();
            if (table != null && live != null && table.changedIn() < epoch) {
                replace(table.withCopy(Objects.requireNonNull(table.lastSchema()), live, epoch));
            }
        }
        return new Contents(
                draft.redefined ? draft.definitions(server) : committed.definitions(),
                draft.redefined || draft.recounted ? new HashMap<>(draft.rows) : committed.rows(),
                pending);
    }

    public boolean isRedefined() {
        return draft.redefined;
    }

    public void committed(Contents contents) {
        if (draft.redefined) {
            epochs = Epochs.of(draft.tables.values());
        }
        committed = contents;
        draft.committed();
    }

    SourceServer server() {
        return server;
    }

    Selection selection() {
        return selection;
    }

    @Nullable
    public TrackedTable table(TableName name) {
        return draft.tables.get(name);
    }

    Collection<TrackedTable> all() {
        return draft.tables.values();
    }

    /** Sets a table's state, and begins to follow the parents whose actions reach it. */
    public void put(TrackedTable table) {
        replace(table);
        if (table.stored() != null || table.staging() != null) {
            draft.leftOut.remove(table.name());
        }
        draft.graph = null;
        CopyCause failure = draft.failed.get(table.name());
        if (failure != null && table.currentSchema() != null) {
            restartCopy(table.name(), failure);
        }
        TableSchema schema = table.lastSchema();
        for (ForeignKey key : schema == null ? List.<ForeignKey>of() : schema.foreignKeys()) {
            if (CascadeGraph.acts(key)
                    && !draft.tables.containsKey(key.parent())
                    && (!selection.includes(key.parent()) || table.staging() != null)) {
                restartCopy(key.parent(), CopyCause.of("its foreign-key actions reach " + table.name()));
            }
        }
    }

    private void replace(TrackedTable table) {
        draft.tables.put(table.name(), table);
        draft.redefined = true;
    }

    public void remove(TableName name) {
        Set<TableName> others = copiedWith(name);
        others.remove(name);
        draft.tables.remove(name);
        if (!draft.polled.containsKey(name)) {
            draft.rows.remove(name);
        }
        draft.redefined = true;
        draft.graph = null;
        copyTogether(others, CopyCause.of(name + " went while it was being copied"));
    }

    public long rowCount(TableName name) {
        Contents.Rows known = draft.rows.get(name);
        return known == null ? 0 : known.count();
    }

    /** Notes that the open batch changes a stored table. */
    public void changeRows(TableName name, long count) {
        newVersion(name, count);
        draft.touched.add(name);
    }

    /** Outdates cached results, without saying that the table has moved on in the source. */
    void newVersion(TableName name, long count) {
        draft.rows.put(name, new Contents.Rows(count, newId()));
        draft.recounted = true;
    }

    /** Gives a table one new version for all that the open batch does to it. */
    void noteChange(TableName name) {
        if (!draft.touched.contains(name)) {
            changeRows(name, rowCount(name));
        }
    }

    /** Applying changes that were taken in before makes no new version. */
    void recount(TableName name, long count) {
        draft.rows.put(
                name,
                new Contents.Rows(
                        count, Objects.requireNonNull(draft.rows.get(name)).version()));
        draft.recounted = true;
    }

    /** The tables that the open batch changes. */
    public Set<TableName> changed() {
        return Collections.unmodifiableSet(draft.touched);
    }

    public Map<TableName, PendingTable> pending() {
        return draft.pending;
    }

    long logEnd() {
        return committed.pending().logEnd();
    }

    void addPending(TableName name, List<byte[]> events, long rowsGained) {
        draft.pending.put(
                name,
                draft.pending
                        .getOrDefault(name, PendingTable.empty(logEnd(), asOf.getAsLong()))
                        .plus(events, rowsGained));
    }

    void noteWork(TableName name, long bytes) {
        draft.work.merge(new Suspect(name, false), bytes, Long::sum);
    }

    /** Notes work that concerns all of a table's rows. */
    void noteRewrite(TableName name, boolean inCopy) {
        draft.work.put(new Suspect(name, inCopy), WHOLE_TABLE_BYTES);
    }

    public Optional<Suspect> suspect() {
        return draft.work.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** Keeps the open batch's changes from a table on which it failed before. To be called before they are applied. */
    public void skip(NeedsCopyException failure) {
        TrackedTable table = draft.tables.get(failure.table());
        if (failure.inCopy() && table instanceof TrackedTable.Resyncing) {
            retry(table, failure.copyCause());
            return;
        }
        draft.failed.put(failure.table(), failure.copyCause());
        if (table != null) {
            copyAgain(failure.table(), failure.copyCause());
        }
        PendingTable lost = failure.inLog() ? draft.pending.remove(failure.table()) : null;
        if (lost != null && draft.tables.get(failure.table()) instanceof TrackedTable.Stale stale) {
            replace(stale.completeOnlyAt(lost.asOf()));
            newVersion(stale.name(), rowCount(stale.name()));
        }
    }

    /** Asks for a copy as changes to the rows were missed. An attempt that has not read anything yet is good enough. */
    void copyAgain(TableName name, CopyCause cause) {
        TrackedTable table = draft.tables.get(name);
        if (table == null || table.currentSchema() != null) {
            restartCopy(name, cause);
        }
    }

    /** Asks for a copy, and gives up any attempt under way, as the definition that it read may be outdated. */
    public void restartCopy(TableName name, CopyCause cause) {
        copyTogether(Set.of(name), cause);
    }

    /** Asks for copies of these tables from one snapshot, along with those that already share one with any of them. */
    public void copyTogether(Set<TableName> names, CopyCause cause) {
        Set<TableName> members = new TreeSet<>();
        names.forEach(name -> members.addAll(copiedWith(name)));
        List<TrackedTable> restarted =
                members.stream().map(name -> stopFeeding(name, cause)).toList();
        for (TrackedTable table : restarted) {
            long group = Objects.requireNonNull(restarted.get(0).attempt()).id();
            replace(
                    restarted.size() == 1
                            ? table
                            : table.withAttempt(
                                    Objects.requireNonNull(table.attempt()).inGroup(group)));
        }
    }

    private TrackedTable stopFeeding(TableName name, CopyCause cause) {
        TrackedTable table = draft.tables.getOrDefault(name, new TrackedTable.Parent(name, null));
        if (table.live() != null && draft.touched.contains(name) && !draft.failed.containsKey(name)) {
            // Its old copy must be that of a whole commit, so the batch is run again without it.
            throw new NeedsCopyException(name, cause);
        }
        if (table.attempt() == null || table.currentSchema() != null) {
            onMissedChanges.accept(new ChangeSet.Missed(name, cause.reason()));
        }
        return table.needsCopy(newId(), cause, asOf.getAsLong(), epochs.ofLastChange());
    }

    /** The table, and those whose copies share its snapshot. */
    Set<TableName> copiedWith(TableName name) {
        Set<TableName> members = new TreeSet<>(Set.of(name));
        TrackedTable table = draft.tables.get(name);
        CopyAttempt attempt = table == null ? null : table.attempt();
        if (attempt != null && attempt.exact()) {
            for (TrackedTable other : draft.tables.values()) {
                CopyAttempt theirs = other.attempt();
                if (theirs != null && theirs.group() == attempt.group()) {
                    members.add(other.name());
                }
            }
        }
        return members;
    }

    /** Replaces the attempt under way, although no change was missed. */
    public void retry(TrackedTable table, CopyCause cause) {
        if (table instanceof TrackedTable.Resyncing) {
            replace(table.retry(newId(), cause));
        } else {
            restartCopy(table.name(), cause);
        }
    }

    /** Hears when a table's changes can no longer be followed. */
    void onMissedChanges(Consumer<ChangeSet> action) {
        onMissedChanges = action;
    }

    /** The columns that a rule excludes, under whatever name they have come to this table. */
    List<String> excludedColumns(TableName table) {
        return Exclusions.of(table, selection, draft.exclusions).stream()
                .map(InheritedExclusion::column)
                .toList();
    }

    /** The definition without the columns that are excluded or skipped. */
    TableSchema project(TableSchema schema) {
        List<String> omitted = new ArrayList<>(excludedColumns(schema.name()));
        draft.drifts.stream()
                .filter(drift ->
                        drift.action() == Drift.Action.SKIPPED && drift.table().equals(schema.name()))
                .forEach(drift -> omitted.add(drift.column()));
        return Selection.without(schema, omitted);
    }

    private <T> T edit(T part) {
        draft.redefined = true;
        return part;
    }

    List<InheritedExclusion> exclusions() {
        return draft.exclusions;
    }

    List<InheritedExclusion> editExclusions() {
        return edit(draft.exclusions);
    }

    List<Drift> drifts() {
        return draft.drifts;
    }

    List<Drift> editDrifts() {
        return edit(draft.drifts);
    }

    SortedMap<TableName, PolledTable> polled() {
        return draft.polled;
    }

    SortedMap<TableName, PolledTable> editPolled() {
        return edit(draft.polled);
    }

    SortedMap<TableName, HistoryTable> histories() {
        return draft.histories;
    }

    SortedMap<TableName, HistoryTable> editHistories() {
        return edit(draft.histories);
    }

    SortedMap<String, Collation> editDatabases() {
        return edit(draft.databases);
    }

    SortedMap<TableName, View> editViews() {
        return edit(draft.views);
    }

    SortedMap<TableName, StoredFunction> editFunctions() {
        return edit(draft.functions);
    }

    boolean isLeftOut(TableName name) {
        return draft.leftOut.containsKey(name);
    }

    SortedMap<TableName, String> editLeftOut() {
        return edit(draft.leftOut);
    }

    void discoveredFor(String fingerprint) {
        draft.discoveredFor = edit(fingerprint);
    }

    CascadeGraph cascades() {
        if (draft.graph == null) {
            draft.graph = new CascadeGraph(draft.tables.values());
        }
        return draft.graph;
    }

    StoredNames storedNames() {
        if (draft.storedNames == null) {
            draft.storedNames = new StoredNames(() ->
                    Definitions.storedAmong(draft.tables.values(), draft.polled.values(), draft.histories.values()));
        }
        return draft.storedNames;
    }

    @Override
    public boolean follows(TableName name) {
        return selection.includes(name)
                || draft.tables.containsKey(name)
                || !cascades().from(name).isEmpty();
    }

    @Override
    public Set<TableName> tables() {
        return draft.tables.keySet();
    }

    @Override
    public Map<TableName, View> views() {
        return draft.views;
    }

    @Override
    public Map<TableName, String> leftOut() {
        return draft.leftOut;
    }

    @Override
    public Map<TableName, StoredFunction> functions() {
        return draft.functions;
    }

    @Override
    public Optional<TableSchema> schema(TableName name) {
        return Optional.ofNullable(draft.tables.get(name)).map(TrackedTable::currentSchema);
    }

    @Override
    public Optional<Collation> databaseCollation(String database) {
        return Optional.ofNullable(draft.databases.get(database));
    }
}
