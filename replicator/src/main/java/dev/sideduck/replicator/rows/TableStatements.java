package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.RowParameters;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The insert and the delete by key, each as one statement over a batch. */
public final class TableStatements {
    private TableStatements() {}

    static void insert(StoreConnection store, TableLayout layout, RowBatch rows) {
        if (rows.rows() == 0) {
            return;
        }
        RowParameters few = new RowParameters(rows);
        if (few.suit()) {
            String values = IntStream.range(0, layout.columns().size())
                    .mapToObj(few::stored)
                    .collect(Collectors.joining(", "));
            store.executeOften(
                    "INSERT INTO " + layout.sqlName() + " SELECT " + values + few.relation("FROM"), few.values());
        } else {
            insert(store, layout, rows, () -> null);
        }
    }

    /** Inserts batches until {@code further} gives null, so that DuckDB can compress several at a time. */
    public static long insert(
            StoreConnection store, TableLayout layout, RowBatch first, Supplier<@Nullable RowBatch> further) {
        return store.execute("INSERT INTO " + layout.sqlName() + " " + first.select(), first, further);
    }

    /** Returns the number of rows deleted. */
    static long delete(StoreConnection store, TableLayout layout, RowBatch keys) {
        RowParameters few = new RowParameters(keys);
        String delete = "DELETE FROM " + layout.sqlName() + " t";
        return few.suit()
                ? store.executeOften(
                        delete + few.relation("USING") + " WHERE " + sameKey(layout, few::stored), few.values())
                : store.execute(delete + " USING b WHERE " + sameKey(layout, keys::stored), keys);
    }

    /** The condition that the table {@code t} has a key, given an expression for each of its parts. */
    static String sameKey(TableLayout layout, IntFunction<String> part) {
        return IntStream.range(0, layout.key().size())
                .mapToObj(i -> "t." + layout.key().get(i).sqlName() + " = " + part.apply(i))
                .collect(Collectors.joining(" AND "));
    }
}
