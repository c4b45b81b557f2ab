package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Appends the changes of tables with {@code history: true}, in the same commits as the changes themselves. */
final class Histories implements ChangeConsumer {
    private final StoreConnection store;
    private final Workspace workspace;
    private final HistoryShape shape;
    private final Charsets charsets;

    private final Map<TableName, HistoryRows> pending = new LinkedHashMap<>();
    private @Nullable Supplier<Commit> commit;

    Histories(StoreConnection store, Workspace workspace, HistoryShape shape, Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.shape = shape;
        this.charsets = charsets;
    }

    @Override
    public void enter(@Nullable Supplier<Commit> next) {
        commit = next;
    }

    @Override
    public boolean needsEachTransaction(TableName table) {
        return isKept(table);
    }

    @Override
    public void accept(ChangeSet change) {
        TableName name = change.table();
        if (change instanceof ChangeSet.Logged logged) {
            record(logged.event());
        } else if (change instanceof ChangeSet.Rows rows) {
            record(rows);
        } else if (change instanceof ChangeSet.Truncated) {
            mark(name, "truncate", null);
        } else if (change instanceof ChangeSet.Dropped && workspace.selection().includes(name)) {
            mark(name, "drop", null);
        } else if (change instanceof ChangeSet.Renamed renamed) {
            mark(name, "drop", "it was renamed to " + renamed.to());
            mark(renamed.to(), "gap", name + " took its place");
        } else if (change instanceof ChangeSet.Missed missed) {
            mark(name, "gap", missed.reason());
        }
    }

    private boolean isKept(TableName table) {
        return workspace.selection().includes(table)
                && workspace
                        .selection()
                        .ruleFor(table)
                        .filter(TableRule::history)
                        .isPresent();
    }

    private void record(RowsEvent event) {
        TableName name = event.table().name();
        TrackedTable table = Objects.requireNonNull(workspace.table(name));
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
        rows.add(event, Objects.requireNonNull(commit).get());
    }

    private void record(ChangeSet.Rows change) {
        boolean updates = change.cause() == ChangeSet.Cause.UNLOGGED_UPDATE;
        if (change.cause() == ChangeSet.Cause.REPAIR) {
            mark(change.table(), "gap", "rows that differed from the source were repaired");
        } else if ((updates || change.cause() == ChangeSet.Cause.UNLOGGED) && isKept(change.table())) {
            if (!updates && change.gone() instanceof Removal.Matching gone) {
                append(change.layout(), "delete", gone.select(change.layout()));
            }
            for (Addition added : change.added()) {
                append(change.layout(), updates ? "update" : "insert", ((Addition.Selected) added).select());
            }
        }
    }

    /** Appends the rows of a SELECT of all the table's stored columns. */
    private void append(TableLayout layout, String operation, String select) {
        TableName name = layout.source().name();
        write(name);
        StoredTable history = prepare(
                name,
                Objects.requireNonNull(
                        Objects.requireNonNull(workspace.table(name)).stored()));
        TableRows rows = rowsOf(history, layout.columns());
        TableRows.Stash changes = rows.stash(
                "history_rows", "SELECT " + leading(history, operation, "NULL") + ", * FROM (" + select + ")", null);
        rows.insert(changes.select());
        appended(history, changes.rows());
    }

    /** Appends a row that stands for no single change: a gap, a truncation or a drop. */
    private void mark(TableName name, String operation, @Nullable String note) {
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
                        : DuckSql.string(commit.get().position()) + ", make_timestamptz("
                                + commit.get().micros() + ")")
                + ", " + note;
    }

    private StoredTable prepare(TableName name, StoredTable table) {
        HistoryTable old = workspace.histories().get(name);
        StoredTable kept =
                old == null ? shape.create(name) : shape.without(old.stored(), workspace.excludedColumns(name));
        return put(name, new HistoryTable(shape.fit(kept, table), true));
    }

    private StoredTable put(TableName name, HistoryTable history) {
        if (!history.equals(workspace.histories().get(name))) {
            workspace.editHistories().put(name, history);
            appended(history.stored(), 0);
        }
        return history.stored();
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

    @Override
    public void flush() {
        List.copyOf(pending.keySet()).forEach(this::write);
        if (workspace.isRedefined()) {
            reconcile();
        }
    }

    /**
     * Opens the histories that are asked for, so that they can be queried before a first change, and closes the others.
     * Each loses its excluded columns, also one that is closed or whose table is gone.
     */
    private void reconcile() {
        for (TableName name : List.copyOf(workspace.histories().keySet())) {
            HistoryTable history = Objects.requireNonNull(workspace.histories().get(name));
            if (!isKept(name)) {
                mark(name, "gap", "history was switched off");
            }
            put(
                    name,
                    new HistoryTable(
                            shape.without(history.stored(), workspace.excludedColumns(name)),
                            history.open() && isKept(name)));
        }
        for (TrackedTable table : workspace.all()) {
            StoredTable stored = table.live();
            if (stored != null && isKept(table.name())) {
                prepare(table.name(), stored);
            }
        }
    }

    @Override
    public void discard() {
        pending.clear();
        commit = null;
    }
}
