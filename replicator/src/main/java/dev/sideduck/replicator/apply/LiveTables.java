package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one class that writes the tables which answer queries. It tells the consumers of each change set, and keeps the
 * tables' row counts, versions and text facts.
 */
final class LiveTables {
    private final StoreConnection store;
    private final Workspace workspace;
    private final StoredTables tables;
    private final TableAlteration alteration;
    private final ChangeConsumer consumer;
    private final Charsets charsets;
    private final Map<TableName, TableWriter> writers = new LinkedHashMap<>();

    LiveTables(
            StoreConnection store,
            Workspace workspace,
            StoredTables tables,
            TableAlteration alteration,
            ChangeConsumer consumer,
            Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.tables = tables;
        this.alteration = alteration;
        this.consumer = consumer;
        this.charsets = charsets;
    }

    /** Takes logged rows for the next flush, and returns their number. */
    int add(TrackedTable table, RowsEvent event) {
        return writer(table).add(event);
    }

    /** Brings a live table up to date, for changes that are worked out from its rows. The writer lasts until the next flush. */
    TableWriter open(TrackedTable table) {
        TableWriter writer = writer(table);
        writer.flush();
        return writer;
    }

    private TableWriter writer(TrackedTable table) {
        return writers.computeIfAbsent(table.name(), name -> {
            StoredTable stored = Objects.requireNonNull(table.live());
            workspace.changeRows(name, workspace.rowCount(name));
            return writer(TableLayout.of(Objects.requireNonNull(table.lastSchema()), stored, charsets), stored);
        });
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

    void flush() {
        writers.forEach((name, writer) -> {
            NeedsCopyException.blamingRun(name, writer::flush);
            workspace.changeRows(name, writer.rowCount());
            TrackedTable table = Objects.requireNonNull(workspace.table(name));
            StoredTable stored = Objects.requireNonNull(table.stored());
            if (!stored.textFacts().equals(writer.textFacts())) {
                workspace.put(table.withStored(stored.withTextFacts(writer.textFacts())));
            }
        });
        writers.clear();
    }

    void discard() {
        writers.clear();
    }

    /** Writes to a live table at once. */
    void write(TrackedTable table, ChangeSet.Cause cause, Removal gone, List<Addition> added) {
        NeedsCopyException.blamingRun(table.name(), () -> {
            TableWriter writer = open(table);
            writer.write(new ChangeSet.Rows(writer.layout(), cause, gone, added));
        });
        flush();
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
        tables.drop(old);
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
        return tables.replace(old, staging);
    }

    /** Puts a table with the very same rows in a copy's place, which is no change to anyone who reads them. */
    void swap(StoredTable old, TableName rewritten) {
        tables.drop(old);
        tables.move(rewritten, old.storedName());
    }

    StoredTable alter(StoredTable old, SchemaChange.AlterTable change) {
        TableName name = old.schema().name();
        consumer.accept(new ChangeSet.Altered(name));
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
        tables.drop(old);
        workspace.newVersion(name, 0);
    }

    /** Ends a replicated table, which need not have a copy yet. */
    void drop(TableName name, @Nullable StoredTable old) {
        consumer.accept(new ChangeSet.Dropped(name));
        tables.drop(old);
    }
}
