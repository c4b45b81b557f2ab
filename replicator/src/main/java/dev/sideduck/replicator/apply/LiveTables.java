package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.ReplicationListener.Operation;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.rows.ColumnFilter;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.rows.TrialDecoding;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.PendingTable;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one class that writes the tables which answer queries. It tells the consumers of each change set, and keeps the
 * tables' row counts, versions and text facts.
 *
 * <p>Logged rows reach a table only when the {@link ApplyPolicy} says so, and are pending until then. All else that reads or
 * changes the stored rows applies the pending ones first.
 */
final class LiveTables {
    private static final int BYTES_PER_EVENT = 100;

    private final StoreConnection store;
    private final Workspace workspace;
    private final StoredTables tables;
    private final TableAlteration alteration;
    private final ChangeConsumer consumer;
    private final Charsets charsets;
    private final ApplyPolicy policy;
    private final Map<TableName, TableWriter> writers = new LinkedHashMap<>();
    private final Map<TableName, Arrivals> arrivals = new HashMap<>();
    private final Map<Operation, Long> taken = new EnumMap<>(Operation.class);
    private long indexedRows;

    /** A table's events since the last flush, for as long as they may yet go to the log. */
    private static final class Arrivals {
        final List<RowsEvent> events = new ArrayList<>();
        long bytes;
    }

    LiveTables(
            StoreConnection store,
            Workspace workspace,
            StoredTables tables,
            TableAlteration alteration,
            ChangeConsumer consumer,
            ApplyPolicy policy,
            Charsets charsets) {
        this.policy = policy;
        this.store = store;
        this.workspace = workspace;
        this.tables = tables;
        this.alteration = alteration;
        this.consumer = consumer;
        this.charsets = charsets;
    }

    /** Takes logged rows for the next flush. */
    void add(TrackedTable table, RowsEvent event) {
        TableName name = table.name();
        workspace.noteChange(name);
        if (writers.containsKey(name)) {
            feed(writer(name), event);
            return;
        }
        Arrivals waiting = arrivals.computeIfAbsent(name, key -> new Arrivals());
        waiting.events.add(event);
        waiting.bytes += event.end() - event.start() + BYTES_PER_EVENT;
        PendingTable pending = workspace.pending().get(name);
        if (waiting.bytes + (pending == null ? 0 : pending.bytes()) >= ApplyPolicy.LARGE_BYTES) {
            writer(name);
        }
    }

    private void feed(TableWriter writer, RowsEvent event) {
        int rows = writer.add(event);
        indexedRows += rows;
        count(event, rows);
    }

    /** Returns by how much the event changes the row count. */
    private long count(RowsEvent event, long rows) {
        Operation operation = switch (event.kind()) {
            case INSERT -> Operation.INSERT;
            case UPDATE, PARTIAL_UPDATE -> Operation.UPDATE;
            case DELETE -> Operation.DELETE;
        };
        taken.merge(operation, rows, Long::sum);
        return operation == Operation.INSERT ? rows : operation == Operation.DELETE ? -rows : 0;
    }

    /** The rows whose keys are held in memory until the next flush. */
    long indexedRows() {
        return indexedRows;
    }

    /** Brings a live table up to date, for changes that are worked out from its rows. The writer lasts until the next flush. */
    TableWriter open(TrackedTable table) {
        workspace.noteChange(table.name());
        TableWriter writer = writer(table.name());
        writer.flush();
        return writer;
    }

    /** A new writer starts with the table's pending changes, and then those that have arrived since. */
    private TableWriter writer(TableName name) {
        TableWriter writer = writers.get(name);
        if (writer == null) {
            writer = writer(layout(name), stored(name));
            writers.put(name, writer);
            PendingTable pending = workspace.pending().remove(name);
            for (byte[] event : pending == null ? List.<byte[]>of() : pending.events()) {
                workspace.noteWork(name, event.length);
                writer.add(RowsEvent.deserialize(name, event));
            }
            Arrivals waiting = arrivals.remove(name);
            for (RowsEvent event : waiting == null ? List.<RowsEvent>of() : waiting.events) {
                feed(writer, event);
            }
        }
        return writer;
    }

    private StoredTable stored(TableName name) {
        return Objects.requireNonNull(tracked(name).stored());
    }

    private TrackedTable tracked(TableName name) {
        return Objects.requireNonNull(workspace.table(name));
    }

    private TableLayout layout(TableName name) {
        return TableLayout.of(Objects.requireNonNull(tracked(name).lastSchema()), stored(name), charsets);
    }

    private TableWriter writer(TableLayout layout, StoredTable stored) {
        return new TableWriter(
                        store,
                        layout,
                        stored.textFacts(),
                        workspace.rowCount(layout.source().name()),
                        false)
                .telling(consumer::accept);
    }

    /** Writes the changes of the tables that are due, and makes those of the others pending. */
    void flush() {
        List.copyOf(writers.keySet()).forEach(this::apply);
        if (workspace.isRedefined()) {
            List.copyOf(workspace.pending().keySet()).stream()
                    .filter(name -> tracked(name).live() == null)
                    .forEach(this::apply);
        }
        Map<TableName, Long> sizes = new HashMap<>();
        arrivals.forEach((name, waiting) -> sizes.put(name, waiting.bytes));
        policy.due(sizes, workspace.pending(), workspace.logEnd()).forEach(this::apply);
        List.copyOf(arrivals.keySet()).forEach(name -> NeedsCopyException.blamingRun(name, () -> defer(name)));
        indexedRows = 0;
    }

    /** Brings a table's stored rows up to date, if it has any that are not. */
    void apply(TableName name) {
        if (writers.containsKey(name)
                || arrivals.containsKey(name)
                || workspace.pending().containsKey(name)) {
            TableWriter writer = NeedsCopyException.blaming(name, () -> {
                TableWriter opened = writer(name);
                opened.flush();
                return opened;
            });
            writers.remove(name);
            workspace.recount(name, writer.rowCount());
            keepFacts(name, writer.textFacts());
        }
    }

    private void defer(TableName name) {
        TableLayout layout = layout(name);
        // A few bytes of a partial image can stand for a long row, which a reader could not merge within its memory.
        if (layout.mayHoldLongRows()
                && store.tables().hasSpacers(layout.storedName())
                && hasPartialImage(Objects.requireNonNull(arrivals.get(name)).events, layout)) {
            apply(name);
            return;
        }
        List<RowsEvent> events = Objects.requireNonNull(arrivals.remove(name)).events;
        TrialDecoding trial = new TrialDecoding(layout, stored(name).textFacts());
        long gained = 0;
        for (RowsEvent event : events) {
            gained += count(event, trial.add(event));
        }
        List<byte[]> kept = events.stream()
                .map(event -> ColumnFilter.withoutOmitted(event, layout.source(), stored(name))
                        .serialize())
                .toList();
        workspace.addPending(name, kept, gained);
        keepFacts(name, trial.textFacts());
    }

    private static boolean hasPartialImage(List<RowsEvent> events, TableLayout layout) {
        return events.stream()
                .anyMatch(event ->
                        event.kind() == RowsEvent.Kind.PARTIAL_UPDATE || CopyReplay.isPartialUpdate(event, layout));
    }

    private void keepFacts(TableName name, Set<TextFact> textFacts) {
        if (!stored(name).textFacts().equals(textFacts)) {
            workspace.put(tracked(name).withStored(stored(name).withTextFacts(textFacts)));
        }
    }

    /** Ends a batch that was committed, and returns the rows that it took in. */
    Map<Operation, Long> committed() {
        Map<Operation, Long> counts = new EnumMap<>(taken);
        taken.clear();
        return counts;
    }

    void discard() {
        writers.clear();
        arrivals.clear();
        taken.clear();
        indexedRows = 0;
    }

    /** Writes to a live table at once. */
    void write(TrackedTable table, ChangeSet.Cause cause, Removal gone, List<Addition> added) {
        NeedsCopyException.blamingRun(table.name(), () -> {
            TableWriter writer = open(table);
            writer.write(new ChangeSet.Rows(writer.layout(), cause, gone, added));
        });
        apply(table.name());
    }

    /** Returns the table with the facts that still hold. */
    StoredTable writePolled(StoredTable stored, ChangeSet.Rows change) {
        TableWriter writer = writer(change.layout(), stored);
        writer.write(change);
        workspace.changeRows(change.table(), writer.rowCount());
        return stored.withTextFacts(writer.textFacts());
    }

    StoredTable create(TableSchema schema) {
        return createEmpty(schema, new ChangeSet.Replaced(schema.name()));
    }

    StoredTable truncate(TableSchema schema, StoredTable old) {
        forget(schema.name(), old);
        return createEmpty(schema, new ChangeSet.Truncated(schema.name()));
    }

    private StoredTable createEmpty(TableSchema schema, ChangeSet change) {
        TableName name = schema.name();
        consumer.accept(change);
        StoredTable stored =
                NeedsCopyException.blaming(name, () -> tables.describe(schema, tables.freeName(name), Set.of()));
        tables.create(schema, stored);
        workspace.changeRows(name, 0);
        return stored;
    }

    /** Puts a staging table in the place of any old copy. */
    StoredTable replace(@Nullable StoredTable old, StoredTable staging, long rows) {
        TableName name = staging.schema().name();
        consumer.accept(new ChangeSet.Replaced(name));
        workspace.changeRows(name, rows);
        workspace.pending().remove(name);
        return tables.replace(old, staging);
    }

    /** Puts a table with the very same rows in a copy's place, which is no change to anyone who reads them. */
    void swap(StoredTable old, TableName rewritten) {
        tables.drop(old);
        tables.move(rewritten, old.storedName());
    }

    StoredTable alter(StoredTable old, SchemaChange.AlterTable change) {
        TableName name = old.schema().name();
        apply(name);
        consumer.accept(new ChangeSet.Altered(name, change.keepsValuesOf(old.schema())));
        workspace.newVersion(name, workspace.rowCount(name));
        return alteration.apply(old, change);
    }

    StoredTable rename(StoredTable old, TableName to, long rows) {
        consumer.accept(new ChangeSet.Renamed(old.schema().name(), to));
        TableName storedName = tables.freeName(to);
        tables.move(old.storedName(), storedName);
        workspace.changeRows(to, rows);
        return new StoredTable(
                        old.schema().withName(to), storedName, old.omitsColumns(), old.datesAsText(), old.textFacts())
                .withStorage(old.pathColumns(), old.sortedBy());
    }

    /** Drops a copy that may no longer be read, while its table goes on and will get another. */
    void withdraw(StoredTable old) {
        TableName name = old.schema().name();
        consumer.accept(new ChangeSet.Replaced(name));
        forget(name, old);
        workspace.newVersion(name, 0);
    }

    /** Ends a replicated table, which need not have a copy yet. */
    void drop(TableName name, @Nullable StoredTable old) {
        consumer.accept(new ChangeSet.Dropped(name));
        forget(name, old);
    }

    private void forget(TableName name, @Nullable StoredTable old) {
        workspace.pending().remove(name);
        tables.drop(old);
    }
}
