package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.RowParameters;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The insert and the delete by key, each as one statement over a batch, or prepared and run per row for a few rows. */
public final class TableStatements {
    private TableStatements() {}

    public static void insert(StoreConnection store, TableLayout layout, RowBatch rows) {
        RowParameters few = new RowParameters(rows);
        if (few.suit()) {
            String values = IntStream.range(0, layout.columns().size())
                    .mapToObj(few::stored)
                    .collect(Collectors.joining(", "));
            eachRow(store, "INSERT INTO " + layout.sqlName() + " VALUES (" + values + ")", rows, few);
        } else {
            store.execute("INSERT INTO " + layout.sqlName() + " " + rows.select(), rows);
        }
    }

    /** Returns the number of rows deleted. */
    static long delete(StoreConnection store, TableLayout layout, RowBatch keys) {
        RowParameters few = new RowParameters(keys);
        String delete = "DELETE FROM " + layout.sqlName() + " t ";
        return few.suit()
                ? eachRow(store, delete + "WHERE " + sameKey(layout, few::stored), keys, few)
                : store.execute(delete + "USING b WHERE " + sameKey(layout, keys::stored), keys);
    }

    /** The condition that the table {@code t} has a key, given an expression for each of its parts. */
    static String sameKey(TableLayout layout, IntFunction<String> part) {
        return IntStream.range(0, layout.key().size())
                .mapToObj(i -> "t." + layout.key().get(i).sqlName() + " = " + part.apply(i))
                .collect(Collectors.joining(" AND "));
    }

    private static long eachRow(StoreConnection store, String sql, RowBatch batch, RowParameters parameters) {
        return IntStream.range(0, batch.rows())
                .mapToLong(row -> store.executeOften(sql, parameters.of(row)))
                .sum();
    }
}
