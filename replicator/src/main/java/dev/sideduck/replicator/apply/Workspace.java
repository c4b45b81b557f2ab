package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.ddl.TrackedSchemas;
import dev.sideduck.replicator.rows.NotRepeatableException;
import dev.sideduck.replicator.store.Definitions;
import dev.sideduck.replicator.store.HistoryTable;
import dev.sideduck.replicator.store.PolledTable;
import dev.sideduck.replicator.store.Recopy;
import dev.sideduck.replicator.store.TrackedTable;
import dev.sideduck.replicator.types.ImpossibleDateException;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The writer's view of the tables: the last commit plus the open batch. */
public final class Workspace implements TrackedSchemas {
    // Seeded from the clock, so that a copy never takes the id of one whose remains are still in the file.
    private static final AtomicLong IDS = new AtomicLong(System.currentTimeMillis() * 1000);

    private final SourceServer server;
    private final Selection selection;
    private final LongSupplier asOf;
    private final Map<TableName, UndecodableException> condemned = new HashMap<>();
    private final Set<TableName> touched = new HashSet<>();
    private final SortedMap<TableName, TrackedTable> tables = new TreeMap<>();
    private final SortedMap<String, Collation> databases = new TreeMap<>();
    private final SortedMap<TableName, View> views = new TreeMap<>();
    private final Map<TableName, Contents.Rows> rows = new HashMap<>();
    private final SortedMap<TableName, PolledTable> polled = new TreeMap<>();
    private final SortedMap<TableName, HistoryTable> histories = new TreeMap<>();
    private final List<Drift> drifts = new ArrayList<>();
    private BiConsumer<TableName, String> onMissedChanges = (table, reason) -> {};
    private Contents committed;
    private String discoveredFor = "";
    private boolean redefined;
    private @Nullable CascadeGraph graph;
    private @Nullable StoredNames storedNames;

    /** Starts from a commit. {@code asOf} tells up to when the committed rows are known to be complete. */
    public Workspace(Contents committed, SourceServer server, Selection selection, LongSupplier asOf) {
        this.committed = committed;
        this.server = server;
        this.selection = selection;
        this.asOf = asOf;
        rollBack();
    }

    public static long newId() {
        return IDS.incrementAndGet();
    }

    /** Goes back to the last commit. */
    public void rollBack() {
        Definitions definitions = committed.definitions();
        refill(tables, definitions.tables());
        refill(databases, definitions.databases());
        refill(views, definitions.views());
        refill(polled, definitions.polled());
        refill(histories, definitions.histories());
        drifts.clear();
        drifts.addAll(definitions.drifts());
        refill(rows, committed.rows());
        discoveredFor = definitions.discoveredFor();
        redefined = !server.equals(definitions.server());
        touched.clear();
        graph = null;
        storedNames = null;
    }

    private static <K, V> void refill(Map<K, V> map, Map<K, V> from) {
        map.clear();
        map.putAll(from);
    }

    /** What a commit now would hold. Parts that did not change are the last commit's own. */
    public Contents contents() {
        Definitions definitions = redefined
                ? new Definitions(
                        server,
                        discoveredFor,
                        new TreeMap<>(databases),
                        new TreeMap<>(views),
                        new TreeMap<>(),
                        new TreeMap<>(tables),
                        new TreeMap<>(polled),
                        new TreeMap<>(histories),
                        List.copyOf(drifts))
                : committed.definitions();
        return new Contents(definitions, redefined || !touched.isEmpty() ? new HashMap<>(rows) : committed.rows());
    }

    public boolean isRedefined() {
        return redefined;
    }

    public void committed(Contents contents) {
        committed = contents;
        redefined = false;
        touched.clear();
        condemned.clear();
        storedNames = null;
    }

    /** Makes the table stale when the batch, run again, first comes to it. Returns false if that was tried already. */
    public boolean condemn(NeedsCopyException failure) {
        return condemned.put(failure.table(), failure.reason()) == null;
    }

    Selection selection() {
        return selection;
    }

    @Nullable
    TrackedTable table(TableName name) {
        UndecodableException verdict = condemned.get(name);
        TrackedTable table = tables.get(name);
        if (verdict != null && table != null && table.currentSchema() != null) {
            renew(name, verdict);
            return tables.get(name);
        }
        return table;
    }

    Collection<TrackedTable> all() {
        return tables.values();
    }

    void put(TrackedTable table) {
        tables.put(table.name(), table);
        redefine();
        TableSchema schema = table.lastSchema();
        for (ForeignKey key : schema == null ? List.<ForeignKey>of() : schema.foreignKeys()) {
            if (CascadeGraph.acts(key) && !selection.includes(key.parent()) && !tables.containsKey(key.parent())) {
                renew(key.parent(), new UndecodableException("its foreign-key actions reach " + table.name()));
            }
        }
    }

    void remove(TableName name) {
        tables.remove(name);
        if (!polled.containsKey(name)) {
            rows.remove(name);
        }
        redefine();
    }

    private void redefine() {
        redefined = true;
        graph = null;
    }

    long rowCount(TableName name) {
        Contents.Rows known = rows.get(name);
        return known == null ? 0 : known.count();
    }

    /** Notes that the open batch changes a stored table. */
    void changeRows(TableName name, long count) {
        rows.put(name, new Contents.Rows(count, newId()));
        touched.add(name);
    }

    /** Asks for a copy because of the table's rows. One that has not begun will do. */
    void copyAgain(TableName name, UndecodableException reason) {
        TrackedTable table = tables.get(name);
        if (table == null || table.currentSchema() != null) {
            renew(name, reason);
        }
    }

    /** Asks for a copy, and gives up any under way: its definition may be outdated. */
    void renew(TableName name, UndecodableException reason) {
        renew(name, reason, false);
    }

    /** Asks for a copy although nothing is known to be wrong, so that the table's changes can still be read. */
    void resync(TableName name) {
        TrackedTable table = tables.get(name);
        if (table != null && table.live() != null) {
            renew(name, new UndecodableException("an administrator asked for it"), true);
        }
    }

    private void renew(TableName name, UndecodableException reason, boolean keepsSchema) {
        TrackedTable table = tables.getOrDefault(name, new TrackedTable(name, null, null, null, 0));
        if (table.live() != null && touched.contains(name) && !condemned.containsKey(name)) {
            throw new NeedsCopyException(name, reason);
        }
        Recopy earlier = table.recopy();
        if (!keepsSchema && (earlier == null || table.currentSchema() != null)) {
            onMissedChanges.accept(name, String.valueOf(reason.getMessage()));
        }
        Set<String> datesAsText = new HashSet<>(earlier == null ? Set.of() : earlier.datesAsText());
        if (reason instanceof ImpossibleDateException date) {
            datesAsText.add(date.column());
        }
        tables.put(
                name,
                table.withRecopy(new Recopy(
                        newId(),
                        String.valueOf(reason.getMessage()),
                        earlier != null ? earlier.asOf() : asOf.getAsLong(),
                        datesAsText,
                        reason instanceof NotRepeatableException || (earlier != null && earlier.exact()),
                        keepsSchema,
                        null)));
        redefined = true;
    }

    /** Hears when a table's changes can no longer be followed. */
    void onMissedChanges(BiConsumer<TableName, String> action) {
        onMissedChanges = action;
    }

    /** The definition without the columns that are excluded or skipped. */
    TableSchema project(TableSchema schema) {
        List<String> omitted = new ArrayList<>(selection.excludedColumns(schema.name()));
        drifts.stream()
                .filter(drift ->
                        drift.action() == Drift.Action.SKIPPED && drift.table().equals(schema.name()))
                .forEach(drift -> omitted.add(drift.column()));
        return Selection.without(schema, omitted);
    }

    List<Drift> drifts() {
        return drifts;
    }

    List<Drift> editDrifts() {
        redefined = true;
        return drifts;
    }

    SortedMap<TableName, PolledTable> polled() {
        return polled;
    }

    SortedMap<TableName, PolledTable> editPolled() {
        redefined = true;
        return polled;
    }

    SortedMap<TableName, HistoryTable> histories() {
        return histories;
    }

    SortedMap<TableName, HistoryTable> editHistories() {
        redefined = true;
        return histories;
    }

    CascadeGraph cascades() {
        if (graph == null) {
            graph = new CascadeGraph(tables.values());
        }
        return graph;
    }

    StoredNames storedNames() {
        if (storedNames == null) {
            storedNames = new StoredNames(
                    () -> Definitions.storedAmong(tables.values(), polled.values(), histories.values()));
        }
        return storedNames;
    }

    SortedMap<String, Collation> editDatabases() {
        redefined = true;
        return databases;
    }

    boolean hasView(TableName name) {
        return views.containsKey(name);
    }

    SortedMap<TableName, View> editViews() {
        redefined = true;
        return views;
    }

    void discoveredFor(String fingerprint) {
        discoveredFor = fingerprint;
        redefined = true;
    }

    @Override
    public boolean follows(TableName name) {
        return selection.includes(name)
                || tables.containsKey(name)
                || !cascades().from(name).isEmpty();
    }

    @Override
    public Set<TableName> tables() {
        return tables.keySet();
    }

    @Override
    public Optional<TableSchema> schema(TableName name) {
        return Optional.ofNullable(tables.get(name)).map(TrackedTable::currentSchema);
    }

    @Override
    public Optional<Collation> databaseCollation(String database) {
        return Optional.ofNullable(databases.get(database));
    }
}
