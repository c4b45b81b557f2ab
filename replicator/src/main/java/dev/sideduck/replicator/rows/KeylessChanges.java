package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/** Treats a table without a key as a bag: it counts how many copies of each distinct row come and go. */
final class KeylessChanges implements PendingChanges {
    private static final String GONE = "gone_rows";
    private static final String TWINS = "twin_rows";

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
        if (pairs.hasBefore() && !pairs.before().hasAll(layout.columns())) {
            throw new UndecodableException("a row of a table without a key was logged in part");
        }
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

    // Inserts go first, as one value can have two encodings that only DuckDB sees to be equal.
    @Override
    public long apply(StoreConnection store, Set<TextFact> textFacts) {
        RowBatch added = new RowBatch(layout.columns());
        RowBatch gone = new RowBatch(layout.columns());
        for (int number = 0; number < distinct.size(); number++) {
            RowBatch batch = balances[number] > 0 ? added : gone;
            for (int left = Math.abs(balances[number]); left > 0; left--) {
                distinct.decode(number, batch, 0);
                batch.endRow();
            }
        }
        added.checkText(textFacts);
        TableRows table = new TableRows(store, layout);
        table.insert(added);
        if (merged.size() > 0) {
            table.insert(merged.complete(store, textFacts).select());
        }
        if (gone.rows() > 0) {
            delete(table, gone);
        }
        return (long) added.rows() + merged.size() - gone.rows();
    }

    // Equal rows cannot be told apart, so all of them go and the surplus comes back.
    private void delete(TableRows table, RowBatch gone) {
        String same = layout.columns().stream()
                .map(column -> "t." + column.sqlName() + " IS NOT DISTINCT FROM g." + column.sqlName())
                .collect(Collectors.joining(" AND "));
        String rows = "(" + table.stash(GONE, gone.select(), gone).select() + ")";
        String equal = "SELECT t.* FROM " + layout.sqlName() + " t SEMI JOIN " + rows + " g ON " + same;
        TableRows.Stash twins = table.stash(TWINS, equal + " EXCEPT ALL FROM " + rows, null);
        if (table.delete(rows + " g", same) - twins.rows() != gone.rows()) {
            throw TableWriter.diverged();
        }
        if (twins.rows() > 0) {
            table.insert(twins.select());
        }
    }
}
