package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.types.CellFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Treats a table without a key as a bag: it counts how many copies of each distinct row come and go. */
final class KeylessChanges implements NetChanges {

    private final TableLayout layout;
    private final RowPairs pairs;
    private final KeyIndex distinct;
    private final MergedRows merged;
    private int[] balances = new int[16];

    KeylessChanges(TableLayout layout, CellFormat[] formats) {
        this.layout = layout;
        this.pairs = new RowPairs(formats);
        this.distinct = new KeyIndex(layout.columns(), formats);
        this.merged = new MergedRows(layout, formats, distinct);
    }

    @Override
    public int add(RowsEvent event) {
        pairs.open(event);
        NetChanges.checkIdentified(layout, pairs);
        boolean complete = pairs.hasBefore() || pairs.after().hasAll(layout.columns());
        int count = 0;
        for (; pairs.next(); count++) {
            if (pairs.hasBefore()) {
                count(pairs.before(), -1);
            }
            if (pairs.hasAfter() && complete && !pairs.after().hasDifferences()) {
                count(pairs.after(), 1);
            } else if (pairs.hasAfter()) {
                MergedRow row = new MergedRow(layout.columns().size(), MergedRow.NO_BASE);
                merged.add((pairs.hasBefore() ? row.overlay(layout.columns(), pairs.before()) : row)
                        .overlay(layout.columns(), pairs.after()));
            }
        }
        return count;
    }

    private void count(RowImage image, int change) {
        int number = distinct.numberOf(image, pairs.before());
        if (number == balances.length) {
            balances = Arrays.copyOf(balances, 2 * number);
        }
        balances[number] += change;
    }

    /** Turns the net effect into a list of all the rows seen. */
    void keepEachRowOnce() {
        Arrays.fill(balances, 1);
    }

    @Override
    public ChangeSet.Rows resolve(StoreConnection store, Set<TextFact> textFacts) {
        RowBatch added = new RowBatch(layout.columns());
        RowBatch gone = new RowBatch(layout.columns());
        for (int number = 0; number < distinct.size(); number++) {
            RowBatch batch = balances[number] > 0 ? added : gone;
            for (int left = Math.abs(balances[number]); left > 0; left--) {
                distinct.decode(number, batch, 0);
                batch.endRow();
            }
        }
        List<Addition> additions = new ArrayList<>();
        if (added.rows() > 0) {
            additions.add(new Addition.Decoded(List.of(added)));
        }
        if (merged.size() > 0) {
            additions.add(merged.complete(store, textFacts));
        }
        return new ChangeSet.Rows(
                layout, ChangeSet.Cause.BINLOG, gone.rows() == 0 ? null : new Removal.Copies(gone), additions);
    }
}
