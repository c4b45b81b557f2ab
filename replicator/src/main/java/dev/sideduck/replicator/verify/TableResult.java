package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a verification found in one table.
 *
 * @param rows how many the source had
 * @param changingRows rows that could not be compared, as the source changed them during every try
 * @param note why the table was not compared, or how it differs as a whole
 */
public record TableResult(
        TableName table,
        Outcome outcome,
        long rows,
        Differences differences,
        long changingRows,
        @Nullable String note,
        Instant finished) {

    /** How a table's verification ended. */
    public enum Outcome {
        EQUAL,
        REPAIRED,
        DIFFERENT,
        /** The table is behind on purpose, or is gone. */
        SKIPPED,
        FAILED;

        public boolean isCompared() {
            return this != SKIPPED && this != FAILED;
        }
    }

    static TableResult whole(TableName table, Outcome outcome, String note) {
        return new TableResult(table, outcome, 0, Differences.NONE, 0, note, Instant.now());
    }

    /** How many rows still differ; at least 1 for a table that differs as a whole. */
    public long differingRows() {
        return outcome == Outcome.DIFFERENT ? Math.max(1, differences.total()) : 0;
    }
}
