package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.rows.NotRepeatableException;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.types.Charsets;

/** Brings a finished copy up to the stream's position, from the changes that were spooled meanwhile. */
final class CopyReplay {
    private final StoreConnection store;
    private final Spool spool;
    private final ChildActions actions;
    private final Charsets charsets;
    private final long pageBytes;
    private boolean sawAction;
    private boolean sawPartialRow;

    CopyReplay(StoreConnection store, Spool spool, ChildActions actions, Charsets charsets, long pageBytes) {
        this.store = store;
        this.spool = spool;
        this.actions = actions;
        this.charsets = charsets;
        this.pageBytes = pageBytes;
    }

    /** Returns the writer, which knows the row count and the facts about the text. */
    TableWriter run(TableSchema schema, StoredTable staging, FinishedCopy copy) {
        TableLayout layout = TableLayout.of(schema, staging, charsets);
        boolean overlaps = copy.exactlyAt() == null;
        TableWriter writer = new TableWriter(store, layout, copy.textFacts(), copy.rows(), overlaps);
        sawAction = false;
        sawPartialRow = false;
        spool.replay(Spool.ofCopy(copy.id()), copy.exactlyAt(), pageBytes, page -> {
            for (Spool.Entry entry : page) {
                if (entry instanceof Spool.Rows rows) {
                    writer.add(rows.event());
                    sawPartialRow |= isPartialUpdate(rows.event(), layout);
                } else if (entry instanceof Spool.Cascade cascade) {
                    actions.replay(writer, cascade);
                    sawAction = true;
                }
            }
            writer.flush();
        });
        // An action replayed on newer rows may delete one that only a whole image could bring back.
        if (overlaps && sawAction && sawPartialRow) {
            throw new NotRepeatableException("a foreign-key action met rows that were logged in part");
        }
        return writer;
    }

    private static boolean isPartialUpdate(RowsEvent event, TableLayout layout) {
        return event.kind() != RowsEvent.Kind.INSERT
                && event.kind() != RowsEvent.Kind.DELETE
                && layout.columns().stream().anyMatch(column -> !event.after().get(column.sourceIndex()));
    }
}
