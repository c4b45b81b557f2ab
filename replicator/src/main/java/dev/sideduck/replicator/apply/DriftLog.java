package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.rows.RowPairs;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.Charsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what becomes of new columns, and keeps the record of them. */
final class DriftLog {
    private static final Logger log = LoggerFactory.getLogger(DriftLog.class);
    private static final int SAMPLE_LENGTH = 100;
    private static final String SAMPLE = "drift_sample";

    // Saving the counts with every commit would slow each one.
    private static final long SAVE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Counted(TableName table, String column) {}

    private final StoreConnection store;
    private final Workspace workspace;
    private final AdminRequests adminRequests;
    private final Charsets charsets;
    private final Map<Counted, Long> unsaved = new HashMap<>();
    private long saved = System.nanoTime() - SAVE_NANOS;

    DriftLog(StoreConnection store, Workspace workspace, AdminRequests adminRequests, Charsets charsets) {
        this.store = store;
        this.workspace = workspace;
        this.adminRequests = adminRequests;
        this.charsets = charsets;
    }

    /** Follows the columns that an alteration renames or drops, and rules on those that it adds. */
    void altered(SchemaChange.AlterTable change) {
        TableName table = change.after().name();
        List<Drift> earlier = workspace.drifts().stream()
                .filter(drift -> drift.table().equals(table))
                .toList();
        dropped(table);
        List<Column> added = new ArrayList<>();
        for (int i = 0; i < change.origins().size(); i++) {
            Column column = change.after().columns().get(i);
            String oldName = TableAlteration.oldName(change.origins().get(i));
            if (oldName == null) {
                added.add(column);
            } else {
                earlier.stream()
                        .filter(drift -> drift.concerns(table, oldName))
                        .forEach(drift -> workspace.editDrifts().add(drift.movedTo(table, column.name())));
            }
        }
        rule(table, added);
    }

    /** Rules on a definition that was read anew. Under the policy {@code add}, skipped columns come in too. */
    void reread(TableSchema schema, List<String> knownColumns) {
        boolean adding = adminRequests.driftPolicy() == DriftPolicy.ADD;
        List<Drift> over = workspace.drifts().stream()
                .filter(drift -> drift.table().equals(schema.name()))
                .filter(drift ->
                        schema.indexOf(drift.column()) < 0 || (adding && drift.action() == Drift.Action.SKIPPED))
                .toList();
        if (!over.isEmpty()) {
            workspace.editDrifts().removeAll(over);
        }
        rule(
                schema.name(),
                schema.columns().stream()
                        .filter(column -> CascadeGraph.indexOf(knownColumns, column.name()) < 0
                                || over.stream().anyMatch(drift -> drift.concerns(schema.name(), column.name())))
                        .toList());
    }

    private void rule(TableName table, List<Column> columns) {
        List<String> excluded = workspace.excludedColumns(table);
        List<Drift> drifts = columns.stream()
                .filter(column -> CascadeGraph.indexOf(excluded, column.name()) < 0)
                .map(column -> new Drift(
                        table,
                        column.name(),
                        column.type(),
                        action(table, column),
                        System.currentTimeMillis(),
                        0,
                        null))
                .toList();
        if (drifts.stream().anyMatch(drift -> drift.action() == Drift.Action.PAUSED)) {
            throw new DriftPauseException(drifts);
        }
        for (Drift drift : drifts) {
            workspace.editDrifts().add(drift);
            if (drift.action() == Drift.Action.SKIPPED) {
                log.warn("Leaving out the new column {}.{}, as the drift policy is skip", table, drift.column());
            } else {
                log.info("Adding the new column {}.{}", table, drift.column());
            }
        }
    }

    private Drift.Action action(TableName table, Column column) {
        return switch (adminRequests.driftPolicy()) {
            case ADD -> Drift.Action.ADDED;
            case SKIP -> Drift.Action.SKIPPED;
            case PAUSE ->
                adminRequests.state().blocking().stream().anyMatch(drift -> drift.concerns(table, column.name()))
                        ? Drift.Action.ADDED
                        : Drift.Action.PAUSED;
        };
    }

    void renamed(TableName from, TableName to) {
        workspace
                .editDrifts()
                .replaceAll(drift -> drift.table().equals(from) ? drift.movedTo(to, drift.column()) : drift);
    }

    void dropped(TableName table) {
        workspace.editDrifts().removeIf(drift -> drift.table().equals(table));
    }

    /** Counts the values that an event has for new columns. */
    void observe(RowsEvent event, TableSchema schema) {
        List<Drift> drifts = workspace.drifts();
        for (int i = 0; i < drifts.size(); i++) {
            Drift drift = drifts.get(i);
            int index = drift.table().equals(schema.name()) ? schema.indexOf(drift.column()) : -1;
            if (index >= 0
                    && event.kind() != RowsEvent.Kind.DELETE
                    && event.after().get(index)) {
                count(event, schema, i, index);
            }
        }
    }

    private void count(RowsEvent event, TableSchema schema, int driftIndex, int index) {
        Drift drift = workspace.drifts().get(driftIndex);
        CellFormat[] formats = event.table().formats();
        RowPairs rows = new RowPairs(formats).open(event);
        long values = 0;
        while (rows.next()) {
            if (!rows.after().isNull(index)
                    && values++ == 0
                    && drift.sample() == null
                    && !rows.after().isDifference(index)
                    && CascadeGraph.indexOf(workspace.excludedColumns(schema.name()), drift.column()) < 0) {
                LayoutColumn column =
                        TableLayout.column(schema, schema.columns().get(index), true, charsets);
                TableLayout.check(schema, List.of(column), formats);
                RowBatch one = new RowBatch(List.of(column));
                rows.after().decode(column, one.column(0));
                one.endRow();
                one.checkText(new HashSet<>());
                store.stash(
                        SAMPLE,
                        "SELECT left(CAST(" + one.stored(0) + " AS VARCHAR), " + SAMPLE_LENGTH + ") FROM b",
                        one);
                workspace
                        .editDrifts()
                        .set(
                                driftIndex,
                                seen(
                                        drift,
                                        0,
                                        store.query("FROM " + SAMPLE, row -> row.getString(1))
                                                .get(0)));
                saved -= SAVE_NANOS;
            }
        }
        if (values > 0) {
            unsaved.merge(new Counted(drift.table(), drift.column()), values, Long::sum);
        }
    }

    private static Drift seen(Drift drift, long more, @Nullable String sample) {
        return new Drift(
                drift.table(),
                drift.column(),
                drift.type(),
                drift.action(),
                drift.firstSeenMillis(),
                drift.seen() + more,
                sample);
    }

    /** Puts the counts into the open batch, if they have waited long enough. */
    void flush() {
        if (!unsaved.isEmpty() && System.nanoTime() - saved >= SAVE_NANOS) {
            workspace
                    .editDrifts()
                    .replaceAll(drift -> seen(
                            drift,
                            unsaved.getOrDefault(new Counted(drift.table(), drift.column()), 0L),
                            drift.sample()));
            discard();
            saved = System.nanoTime();
        }
    }

    void discard() {
        unsaved.clear();
    }
}
