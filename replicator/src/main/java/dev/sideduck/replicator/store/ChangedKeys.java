package dev.sideduck.replicator.store;

import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Hands the keys that a change set concerns to SQL. In a table without a key, all columns stand for one. */
public final class ChangedKeys {
    private ChangedKeys() {}

    public static List<LayoutColumn> columns(TableLayout layout) {
        return layout.key().isEmpty() ? layout.columns() : layout.key();
    }

    /**
     * Runs statements over the rows that go and those that come, before they are written. A key may come more than once.
     *
     * @param statement is given a relation {@code t} that has the key's columns under their stored names and types, and
     *     must read it only once
     */
    public static void execute(StoreConnection store, ChangeSet.Rows change, UnaryOperator<String> statement) {
        TableLayout layout = change.layout();
        if (change.gone() instanceof Removal.Keys gone) {
            store.execute(statement.apply(relation(gone.keys().select(), layout.key())), gone.keys());
        } else if (change.gone() instanceof Removal.Copies gone) {
            store.execute(statement.apply(relation(gone.rows().select(), layout.columns())), gone.rows());
        } else if (change.gone() instanceof Removal.Matching gone) {
            store.execute(statement.apply(relation(gone.select(layout), layout.columns())));
        }
        for (Addition added : change.added()) {
            if (added instanceof Addition.Decoded decoded) {
                for (RowBatch batch : decoded.batches()) {
                    store.execute(statement.apply(relation(batch.select(), layout.columns())), batch);
                }
            } else if (added instanceof Addition.Selected selected) {
                store.execute(statement.apply(relation(selected.select(), layout.columns())));
            }
        }
    }

    /** A SELECT as a relation {@code t} with the names and stored types of these columns. */
    public static String relation(String select, List<LayoutColumn> columns) {
        String typed = IntStream.range(0, columns.size())
                .mapToObj(i ->
                        "CAST(#" + (i + 1) + " AS " + columns.get(i).codec().duckType() + ") AS "
                                + columns.get(i).sqlName())
                .collect(Collectors.joining(", "));
        return "(SELECT " + typed + " FROM (" + select + ")) t";
    }
}
