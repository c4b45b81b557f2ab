package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.types.CellFormat;
import java.util.HashSet;
import java.util.Set;

/**
 * Decodes events that are to wait in the change log, and keeps nothing but facts. So a value that the table cannot hold
 * shows in the commit that brings it, and the facts about the table's text hold for its pending changes too.
 */
public final class TrialDecoding {
    private final TableLayout layout;
    private final Set<TextFact> textFacts;
    private final RowBatch values;

    public TrialDecoding(TableLayout layout, Set<TextFact> textFacts) {
        this.layout = layout;
        this.textFacts = new HashSet<>(textFacts);
        this.values = new RowBatch(layout.columns());
    }

    /** Returns the number of rows in the event. */
    public int add(RowsEvent event) {
        CellFormat[] formats = event.table().formats();
        TableLayout.check(layout.source(), layout.columns(), formats);
        RowPairs pairs = new RowPairs(formats).open(event);
        NetChanges.checkIdentified(layout, pairs);
        int rows = 0;
        for (; pairs.next(); rows++) {
            if (pairs.hasBefore()) {
                decode(pairs.before());
            }
            if (pairs.hasAfter()) {
                decode(pairs.after());
            }
        }
        if (!pairs.hasBefore()) {
            layout.columns().stream()
                    .filter(column -> !event.after().get(column.sourceIndex()))
                    .forEach(column -> MergedRows.defaultValue(column, textFacts));
        }
        return rows;
    }

    private void decode(RowImage image) {
        for (int i = 0; i < layout.columns().size(); i++) {
            LayoutColumn column = layout.columns().get(i);
            if (image.has(column.sourceIndex()) && !image.isDifference(column.sourceIndex())) {
                image.decode(column, values.column(i));
            }
        }
    }

    /** Those that still hold after the events. */
    public Set<TextFact> textFacts() {
        values.checkText(textFacts);
        return textFacts;
    }
}
