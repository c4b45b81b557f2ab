package dev.sideduck.replicator.tables;

import org.jspecify.annotations.Nullable;

/**
 * Why a table needs another attempt at a copy, and what that attempt must do differently.
 *
 * @param reason completes "it is copied again, as ..."
 * @param dateColumn a column that turned out to hold an impossible date
 * @param exact whether the copy must come from one snapshot
 * @param failures what this counts towards stopping the table; 0 if the last attempt was only overtaken by events
 */
public record CopyCause(String reason, @Nullable String dateColumn, boolean exact, int failures) {
    public static final CopyCause FIRST_COPY = of("it has not been copied yet");

    public static CopyCause of(String reason) {
        return new CopyCause(reason, null, false, 0);
    }

    CopyCause withoutFailures() {
        return new CopyCause(reason, dateColumn, exact, 0);
    }

    public static CopyCause needingSnapshot(String change) {
        return new CopyCause(change + " while the table was being copied", null, true, 0);
    }
}
