package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.RowParameters;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.change.Removal;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Inserts and deletes the rows of one table. No other class does. */
public final class TableRows {
    /** Rows in a temporary table; {@code select} reads them. */
    public record Stash(String select, long rows) {}

    private final StoreConnection store;
    private final TableLayout layout;
    private final boolean mayBeLong;
    private @Nullable RowBatch heldBack;

    public TableRows(StoreConnection store, TableLayout layout) {
        this.store = store;
        this.layout = layout;
        this.mayBeLong = layout.mayHoldLongRows();
    }

    /** Returns the number of rows. */
    public long insert(RowBatch rows) {
        RowParameters few = new RowParameters(rows);
        if (rows.rows() == 0) {
            return 0;
        } else if (!few.suit() || isLong(rows)) {
            return insert(rows, () -> null);
        }
        String values = IntStream.range(0, layout.columns().size())
                .mapToObj(few::stored)
                .collect(Collectors.joining(", "));
        return store.executeOften(insertion("SELECT " + values + few.relation("FROM"), false), few.values());
    }

    /** Inserts batches until {@code further} gives null, so that DuckDB can compress several at a time. */
    public long insert(RowBatch first, Supplier<@Nullable RowBatch> further) {
        AtomicLong rows = new AtomicLong();
        for (RowBatch batch = first; batch != null; batch = heldBack) {
            heldBack = null;
            boolean isLong = isLong(batch);
            rows.addAndGet(batch.rows());
            // The first long row ends a plain statement, and starts one that adds spacers.
            store.execute(insertion(batch.select(), isLong), batch, () -> {
                RowBatch next = further.get();
                if (next != null && !isLong && isLong(next)) {
                    heldBack = next;
                    return null;
                }
                rows.addAndGet(next == null ? 0 : next.rows());
                return next;
            });
        }
        return rows.get();
    }

    /** Inserts the rows of a SELECT of the table's columns, which must not read the table itself. */
    public long insert(String select) {
        boolean isLong = mayBeLong
                && store.count("(FROM (" + select + ") t(" + layout.columnNames() + ") WHERE " + Spacers.needed(layout)
                                + " > 0 LIMIT 1)")
                        > 0;
        long inserted = store.execute(insertion(select, isLong));
        return isLong ? store.count("(" + select + ")") : inserted;
    }

    /** Inserts the rows that a SELECT picks from a batch. */
    public void insert(String select, RowBatch batch) {
        store.execute(insertion(select, isLong(batch)), batch);
    }

    private boolean isLong(RowBatch batch) {
        return mayBeLong && batch.hasLongRow();
    }

    String insertion(String select, boolean isLong) {
        boolean spaced = isLong && store.tables().allowSpacers(layout.storedName());
        String names = layout.columnNames() + (spaced ? ", " + Spacers.COLUMN : "");
        List<PathColumn> paths = hasSpacers() ? store.tables().pathColumns(layout.storedName()) : List.of();
        return "INSERT INTO " + table() + " (" + names + PathValues.names(paths) + ") "
                + PathValues.added(paths, names, spaced ? Spacers.added(layout, select) : select);
    }

    /** Deletes by key, and returns the number of rows that there were. See {@link Removal.Keys} for the batch. */
    public long delete(RowBatch keys) {
        if (!hasSpacers()) {
            return deleteRows(keys, "");
        }
        delete(keys, layout.key().size(), " AND t." + Spacers.COLUMN + " IS NOT NULL");
        return deleteRows(keys, " AND t." + Spacers.COLUMN + " IS NULL");
    }

    /** In a table that is sorted by another column, a key alone rules out no row group. A NULL there finds no row. */
    private long deleteRows(RowBatch keys, String more) {
        LayoutColumn sorted = layout.sortedBy();
        RowParameters few = new RowParameters(keys);
        long found = 0;
        if (sorted != null && keys.columns() > layout.key().size() && few.suit()) {
            found = delete(
                    keys,
                    keys.columns(),
                    more + " AND t." + sorted.sqlName() + " = "
                            + few.stored(layout.key().size()));
        }
        return found == keys.rows() ? found : found + delete(keys, layout.key().size(), more);
    }

    private long delete(RowBatch keys, int columns, String more) {
        RowParameters few = new RowParameters(keys, columns);
        String delete = "DELETE FROM " + table() + " t";
        return few.suit()
                ? store.executeOften(
                        delete + few.relation("USING") + " WHERE " + layout.sameKey(few::stored) + more, few.values())
                : store.execute(delete + " USING b WHERE " + layout.sameKey(keys::stored) + more, keys);
    }

    /** Returns the number of rows that there were. */
    public long delete(Removal.Matching rows) {
        String matches = " t WHERE (" + rows.condition() + ")";
        String delete = "DELETE FROM " + table() + matches;
        if (!hasSpacers()) {
            return store.execute(delete);
        }
        store.execute("DELETE FROM " + table() + " WHERE " + Spacers.COLUMN + " IN (SELECT " + Spacers.owner(layout)
                + " FROM " + layout.sqlName() + matches + ")");
        return store.execute(delete + " AND t." + Spacers.COLUMN + " IS NULL");
    }

    public void clear() {
        store.execute("DELETE FROM " + table());
    }

    /** Keeps a SELECT of the table's columns under a temporary name. It may read a batch as {@code b}. */
    public Stash stash(String name, String select, @Nullable RowBatch batch) {
        boolean spaced = hasSpacers() || (batch != null && isLong(batch));
        String create = "CREATE OR REPLACE TEMP TABLE " + name + " AS "
                + (spaced ? Spacers.added(layout, select) : "FROM (" + select + ") t(" + layout.columnNames() + ")");
        if (batch == null) {
            store.execute(create);
        } else {
            store.execute(create, batch);
        }
        String rows = spaced ? Spacers.hidden(name, List.of()) : "FROM " + name;
        return new Stash(rows, store.count("(" + rows + ")"));
    }

    private boolean hasSpacers() {
        return mayBeLong && store.tables().hasSpacers(layout.storedName());
    }

    private String table() {
        return DuckSql.table(hasSpacers() ? Spacers.tableBehind(layout.storedName()) : layout.storedName());
    }
}
