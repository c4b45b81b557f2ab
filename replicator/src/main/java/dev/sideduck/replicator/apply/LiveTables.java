package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The writers of the tables that have changes waiting. */
final class LiveTables {
    private final StoreConnection store;
    private final Workspace workspace;
    private final Charsets charsets;
    private final Map<TableName, TableWriter> writers = new LinkedHashMap<>();

    LiveTables(StoreConnection store, Workspace workspace, Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.charsets = charsets;
    }

    TableWriter writer(TrackedTable table) {
        return writers.computeIfAbsent(table.name(), name -> {
            StoredTable stored = Objects.requireNonNull(table.live());
            long rows = workspace.rowCount(name);
            workspace.changeRows(name, rows);
            return new TableWriter(
                    store,
                    TableLayout.of(Objects.requireNonNull(table.lastSchema()), stored, charsets),
                    stored.textFacts(),
                    rows,
                    false);
        });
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
}
