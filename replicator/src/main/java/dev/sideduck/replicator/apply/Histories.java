package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.HistoryRows;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.tables.HistoryTable;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Appends the changes of tables with {@code history: true}, in the same commits as the changes themselves. */
final class Histories {
    private final StoreConnection store;
    private final Workspace workspace;
    private final HistoryShape shape;
    private final Charsets charsets;
    private final boolean wanted;
    private final Map<TableName, HistoryRows> pending = new LinkedHashMap<>();
    private HistoryRows.@Nullable Commit commit;

    Histories(StoreConnection store, Workspace workspace, HistoryShape shape, Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.shape = shape;
        this.charsets = charsets;
        this.wanted = workspace.selection().keepsAnyHistory();
        workspace.onMissedChanges((table, reason) -> mark(table, "gap", reason));
    }

    /** Says which transaction the changes to come belong to. */
    void enter(SourceTransaction transaction, FileOffset start) {
        if (wanted) {
            commit = new HistoryRows.Commit(
                    Objects.requireNonNullElseGet(transaction.gtid(), start::toString), transaction.commitMicros());
        }
    }

    void leave() {
        commit = null;
    }

    boolean isKept(TableName table) {
        return wanted
                && workspace.selection().includes(table)
                && workspace
                        .selection()
                        .ruleFor(table)
                        .filter(TableRule::history)
                        .isPresent();
    }

    void record(RowsEvent event, TrackedTable table) {
        TableName name = table.name();
        TableSchema schema = table.currentSchema();
        StoredTable stored = table.currentColumns();
        if (schema == null || stored == null || !isKept(name)) {
            return;
        }
        HistoryRows rows = pending.get(name);
        if (rows == null) {
            StoredTable history = prepare(name, stored);
            rows = new HistoryRows(
                    TableLayout.of(schema, stored, charsets), leadingColumns(history), store.count(history.sqlName()));
            pending.put(name, rows);
        }
        rows.add(event, Objects.requireNonNull(commit));
    }

    /** Appends the rows of a SELECT of all the table's stored columns, as a foreign-key action changed them. */
    void record(TableLayout layout, String operation, String select) {
        TableName name = layout.source().name();
        TrackedTable table = workspace.table(name);
        if (isKept(name) && table != null && table.live() != null) {
            write(name);
            StoredTable history = prepare(name, table.live());
            TableRows rows = rowsOf(history, layout.columns());
            TableRows.Stash changes = rows.stash(
                    "history_rows",
                    "SELECT " + leading(history, operation, "NULL") + ", * FROM (" + select + ")",
                    null);
            rows.insert(changes.select());
            appended(history, changes.rows());
        }
    }

    /** Appends a row that stands for no single change: a gap, a truncation or a drop. */
    void mark(TableName name, String operation, @Nullable String note) {
        HistoryTable history = workspace.histories().get(name);
        if (history != null && history.open()) {
            write(name);
            StoredTable stored = history.stored();
            rowsOf(stored, List.of())
                    .insert("SELECT " + leading(stored, operation, note == null ? "NULL" : DuckSql.string(note)));
            appended(stored, 1);
        }
    }

    private String leading(StoredTable history, String operation, String note) {
        return store.count(history.sqlName()) + " + row_number() OVER (), '" + operation + "', "
                + (commit == null
                        ? "NULL, now()"
                        : DuckSql.string(commit.position()) + ", make_timestamptz(" + commit.micros() + ")")
                + ", " + note;
    }

    private StoredTable prepare(TableName name, StoredTable table) {
        HistoryTable old = workspace.histories().get(name);
        StoredTable fitted =
                shape.fit(old == null ? shape.create(name) : old.stored(), table, workspace.excludedColumns(name));
        HistoryTable history = new HistoryTable(fitted, true);
        if (!history.equals(old)) {
            workspace.editHistories().put(name, history);
            appended(fitted, 0);
        }
        return fitted;
    }

    /** For rows of the leading columns and the given ones of the source. */
    private TableRows rowsOf(StoredTable history, List<LayoutColumn> own) {
        List<LayoutColumn> columns = new ArrayList<>(leadingColumns(history));
        own.forEach(column -> columns.add(column.named(HistoryShape.nameOf(column.name()))));
        return new TableRows(
                store, new TableLayout(history.schema(), history.storedName(), columns, columns.subList(0, 1)));
    }

    private List<LayoutColumn> leadingColumns(StoredTable history) {
        return HistoryShape.LEADING.stream()
                .map(column -> TableLayout.column(history.schema(), column, false, charsets))
                .toList();
    }

    private void appended(StoredTable history, long rows) {
        TableName name = history.schema().name();
        workspace.changeRows(name, workspace.rowCount(name) + rows);
    }

    private void write(TableName name) {
        HistoryRows rows = pending.remove(name);
        if (rows != null) {
            StoredTable history =
                    Objects.requireNonNull(workspace.histories().get(name)).stored();
            appended(history, NeedsCopyException.blaming(name, () -> {
                rows.batch().checkText(new HashSet<>());
                return rowsOf(history, rows.layout().columns()).insert(rows.batch());
            }));
        }
    }

    void flush() {
        List.copyOf(pending.keySet()).forEach(this::write);
    }

    /** Opens the histories that are asked for, so that they can be queried before a first change, and closes the others. */
    void reconcile() {
        for (TableName name : List.copyOf(workspace.histories().keySet())) {
            HistoryTable history = Objects.requireNonNull(workspace.histories().get(name));
            if (history.open() && !isKept(name)) {
                mark(name, "gap", "history was switched off");
                workspace.editHistories().put(name, new HistoryTable(history.stored(), false));
            }
        }
        if (wanted) {
            for (TrackedTable table : workspace.all()) {
                StoredTable stored = table.live();
                if (stored != null && isKept(table.name())) {
                    prepare(table.name(), stored);
                }
            }
        }
    }

    void discard() {
        pending.clear();
        leave();
    }
}
