package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.binlog.TableMap;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists which rows some events concern: by their keys or, without a key, by all values, both before and after. */
public final class ChangedRows {
    private final StoreConnection store;
    private final TableLayout layout;
    private @Nullable TableMap shape;
    private @Nullable KeylessChanges gathered;

    /** {@code into} is a table of the identifying columns, without a key. */
    public ChangedRows(StoreConnection store, TableLayout into) {
        this.store = store;
        this.layout = into;
    }

    public void add(RowsEvent event) {
        if (gathered == null || shape == null || !shape.sameLayout(event.table())) {
            flush();
            shape = event.table();
            gathered = new KeylessChanges(layout, shape.formats());
        }
        gathered.add(event);
    }

    public void flush() {
        if (gathered != null) {
            gathered.keepEachRowOnce();
            new TableWriter(store, layout, Set.of(), 0, false).write(gathered.resolve(store, Set.of()));
            gathered = null;
        }
    }
}
