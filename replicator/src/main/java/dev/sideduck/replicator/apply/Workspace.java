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
import dev.sideduck.replicator.ddl.TrackedSchemas;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Epochs;
import dev.sideduck.replicator.tables.HistoryTable;
import dev.sideduck.replicator.tables.Ids;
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
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The writer's view of the tables, through which every change of their state passes. For the writer's thread alone. */
public final class Workspace implements TrackedSchemas {

    private static final long WHOLE_TABLE_BYTES = 1L << 50;

    private final SourceServer server;
    private final Selection selection;
    private final LongSupplier asOf;
    private final CopyRequests copies = new CopyRequests(this);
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

    public CopyRequests copies() {
        return copies;
    }

    Draft draft() {
        return draft;
    }

    Epochs epochs() {
        return epochs;
    }

    long asOf() {
        return asOf.getAsLong();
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
            copies.restartCopy(table.name(), failure);
        }
        TableSchema schema = table.lastSchema();
        for (ForeignKey key : schema == null ? List.<ForeignKey>of() : schema.foreignKeys()) {
            if (CascadeGraph.acts(key)
                    && !draft.tables.containsKey(key.parent())
                    && (!selection.includes(key.parent()) || table.staging() != null)) {
                copies.restartCopy(key.parent(), CopyCause.of("its foreign-key actions reach " + table.name()));
            }
        }
    }

    void replace(TrackedTable table) {
        draft.tables.put(table.name(), table);
        draft.redefined = true;
    }

    public void remove(TableName name) {
        Set<TableName> others = copies.copiedWith(name);
        others.remove(name);
        draft.tables.remove(name);
        if (!draft.polled.containsKey(name)) {
            draft.rows.remove(name);
        }
        draft.redefined = true;
        draft.graph = null;
        copies.copyTogether(others, CopyCause.of(name + " went while it was being copied"));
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
        draft.rows.put(name, new Contents.Rows(count, Ids.next()));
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
