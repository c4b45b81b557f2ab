package dev.sideduck.replicator.binlog;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.position.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The changes of the transaction being read. The source logs rolled-back rows when the transaction also touched a
 * table without transactions; they are dropped here, or reported as undone if they were already handed on.
 */
final class OpenTransaction {
    private static final int BYTES_PER_CHANGE = 160;

    private final Map<String, Long> savepoints = new HashMap<>();
    private final Map<TableName, Long> lastHandedOn = new HashMap<>();
    private List<Change> changes = new ArrayList<>();
    private long handedOn;
    private long heapBytes;

    void add(Change change, int bytes) {
        changes.add(change);
        heapBytes += bytes + BYTES_PER_CHANGE;
    }

    long heapBytes() {
        return heapBytes;
    }

    void savepoint(String name) {
        savepoints.put(name, handedOn + changes.size());
    }

    /** A savepoint from before the first logged change is not in the binlog. */
    void rollBackTo(String name) {
        rollBackTo(savepoints.getOrDefault(name, 0L));
    }

    // Statements stay: what they did to tables without transactions is not undone.
    void rollBackTo(long mark) {
        changes.subList((int) Math.min(changes.size(), Math.max(0, mark - handedOn)), changes.size())
                .removeIf(change -> change instanceof RowsEvent);
        lastHandedOn.forEach((table, index) -> {
            if (index >= mark) {
                add(new Change.Undone(table), 0);
            }
        });
    }

    /** Hands on the changes so far; with an end, the transaction is over. */
    SourceTransaction take(@Nullable Position end, SourceTransaction.@Nullable Xa xa, @Nullable GtidEvent opener) {
        SourceTransaction part = new SourceTransaction(
                changes,
                end,
                xa,
                heapBytes,
                opener == null ? null : opener.id(),
                opener == null ? 0 : opener.commitMicros());
        if (end == null) {
            for (Change change : changes) {
                if (change instanceof RowsEvent rows) {
                    lastHandedOn.put(rows.table().name(), handedOn);
                }
                handedOn++;
            }
        } else {
            savepoints.clear();
            lastHandedOn.clear();
            handedOn = 0;
        }
        changes = new ArrayList<>();
        heapBytes = 0;
        return part;
    }
}
