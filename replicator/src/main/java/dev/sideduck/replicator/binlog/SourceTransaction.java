package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.position.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source transaction, or a part of one that is too large to hold. One with no changes only moves the position.
 *
 * @param end null in every part but the last
 * @param heapBytes about what the changes occupy
 * @param commitMicros when the source committed, by its own clock, and before MySQL 8 only the second in which it began; 0 if nothing was committed
 */
public record SourceTransaction(
        List<Change> changes,
        @Nullable Position end,
        @Nullable Xa xa,
        long heapBytes,
        @Nullable String gtid,
        long commitMicros) {

    public boolean hasStatement() {
        for (Change change : changes) {
            if (change instanceof Change.Statement) {
                return true;
            }
        }
        return false;
    }

    /** The step that an XA transaction takes. Its changes are logged when it is prepared, and its outcome later. */
    public record Xa(String id, Step step) {
        /** The steps. */
        public enum Step {
            PREPARE,
            COMMIT,
            ROLLBACK
        }
    }
}
