package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.ColumnBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Decodes every change of a table as a row of its history. A change of key is a delete and an insert. */
public final class HistoryRows {

    private final TableLayout layout;
    private final int first;
    private final RowBatch batch;
    private long sequence;

    /** {@code leading} are the sequence, operation, position, commit time and note. */
    public HistoryRows(TableLayout layout, List<LayoutColumn> leading, long lastSequence) {
        this.layout = layout;
        this.first = leading.size();
        List<LayoutColumn> columns = new ArrayList<>(leading);
        columns.addAll(layout.columns());
        this.batch = new RowBatch(columns);
        this.sequence = lastSequence;
    }

    public void add(RowsEvent event, ChangeConsumer.Commit commit) {
        CellFormat[] formats = event.table().formats();
        TableLayout.check(layout.source(), layout.columns(), formats);
        RowPairs pairs = new RowPairs(formats).open(event);
        while (pairs.next()) {
            boolean keepsKey =
                    pairs.hasBefore() && pairs.hasAfter() && !layout.key().isEmpty() && pairs.keepsValues(layout.key());
            if (pairs.hasBefore() && !keepsKey) {
                append("delete", commit, formats, pairs.before(), null);
            }
            if (pairs.hasAfter()) {
                append(
                        keepsKey ? "update" : "insert",
                        commit,
                        formats,
                        pairs.hasBefore() ? pairs.before() : null,
                        pairs.after());
            }
        }
    }

    private void append(
            String operation,
            ChangeConsumer.Commit commit,
            CellFormat[] formats,
            @Nullable RowImage before,
            @Nullable RowImage after) {
        List<LayoutColumn> columns = layout.columns();
        MergedRow row = new MergedRow(columns.size(), MergedRow.NO_BASE);
        if (before != null) {
            row.overlay(columns, before);
        }
        if (after != null) {
            row.overlay(columns, after);
        }
        StringJoiner missing = new StringJoiner(", ", "not logged: ", "").setEmptyValue("");
        for (int i = 0; i < columns.size(); i++) {
            if (row.cell(i) == null || row.editsStored(i)) {
                missing.add(columns.get(i).name());
                batch.column(first + i).addNull();
            } else {
                MergedRows.write(row.cell(i), columns.get(i), formats, null, batch.column(first + i));
            }
        }
        number(++sequence, batch.column(0));
        text(operation, batch.column(1));
        text(commit.position(), batch.column(2));
        number(commit.micros(), batch.column(3));
        text(missing.toString(), batch.column(4));
        batch.endRow();
    }

    private static void number(long value, ColumnBuffer out) {
        out.putInteger(value, Long.BYTES);
        out.endValue();
    }

    private static void text(String value, ColumnBuffer out) {
        if (value.isEmpty()) {
            out.addNull();
        } else {
            out.put(value);
            out.endValue();
        }
    }

    public TableLayout layout() {
        return layout;
    }

    public RowBatch batch() {
        return batch;
    }
}
