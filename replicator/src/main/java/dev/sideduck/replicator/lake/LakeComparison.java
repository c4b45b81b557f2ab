package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One table of the lake, read back whole and compared with the copy as of the same commit.
 *
 * @param note why it could not be compared, or what could not be read
 */
public record LakeComparison(
        TableName table,
        Outcome outcome,
        long rows,
        @Nullable String note) {
    /** From best to worst. */
    public enum Outcome {
        EQUAL,
        REPAIRED,
        FAILED,
        DIFFERENT
    }
}
