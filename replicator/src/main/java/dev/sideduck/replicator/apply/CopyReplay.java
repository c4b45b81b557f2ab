package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.NotRepeatableException;
import dev.sideduck.replicator.rows.TableWriter;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.types.Charsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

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

    /**
     * Replays one spool over the copies that share it, which are given with their staging tables. Returns their writers,
     * which know the row counts and the facts about the text.
     */
    Map<TableName, TableWriter> run(Map<FinishedCopy, CopyAttempt.Staging> copies, long spoolId) {
        FileOffset exactlyAt = copies.keySet().iterator().next().exactlyAt();
        boolean overlaps = exactlyAt == null;
        Map<TableName, TableWriter> writers = new HashMap<>();
        copies.forEach((copy, staging) -> writers.put(
                copy.table(),
                new TableWriter(
                        store,
                        TableLayout.of(staging.schema(), staging.table(), charsets),
                        copy.textFacts(),
                        copy.rows(),
                        overlaps)));
        sawAction = false;
        sawPartialRow = false;
        spool.replay(Spool.ofCopy(spoolId), exactlyAt, pageBytes, page -> {
            for (Spool.Entry entry : page) {
                if (entry instanceof Spool.Rows rows) {
                    TableName name = rows.event().table().name();
                    TableWriter writer = Objects.requireNonNull(writers.get(name));
                    NeedsCopyException.blamingRun(name, () -> writer.add(rows.event()));
                    sawPartialRow |= isPartialUpdate(rows.event(), writer.layout());
                } else if (entry instanceof Spool.Cascade cascade) {
                    actions.replay(writers, cascade);
                    sawAction = true;
                }
            }
            writers.values().forEach(TableWriter::flush);
        });
        // An action replayed on newer rows may delete one that only a whole image could bring back.
        if (overlaps && sawAction && sawPartialRow) {
            throw new NotRepeatableException("a foreign-key action met rows that were logged in part");
        }
        return writers;
    }

    static boolean isPartialUpdate(RowsEvent event, TableLayout layout) {
        return event.kind() != RowsEvent.Kind.INSERT
                && event.kind() != RowsEvent.Kind.DELETE
                && layout.columns().stream().anyMatch(column -> !event.after().get(column.sourceIndex()));
    }
}
