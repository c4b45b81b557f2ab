package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at copying a table. Whatever spoils it replaces it with one of a new id.
 *
 * @param datesAsText columns found to hold impossible dates
 * @param exact whether the copy must come from one snapshot at a known position, as the binlog cannot be replayed twice
 * @param group the id of the first of the attempts that share one snapshot and one spool; its own if it is alone
 * @param failures how many attempts failed before it
 * @param staging null until the stream has reached the place where the table's definition was read
 */
public record CopyAttempt(
        long id,
        String reason,
        Set<String> datesAsText,
        boolean exact,
        long group,
        int failures,
        @Nullable Staging staging) {
    /** After so many failures a table counts as stopped, though attempts go on. */
    public static final int FAILURES_TO_STOP = 3;

    /** The table being filled, and the source's definition that it follows. */
    public record Staging(TableSchema schema, StoredTable table) {}

    static CopyAttempt first(long id, CopyCause cause) {
        return new CopyAttempt(id, "", Set.of(), false, id, 0, null).next(id, cause.withoutFailures());
    }

    CopyAttempt next(long newId, CopyCause cause) {
        Set<String> dates = new HashSet<>(datesAsText);
        if (cause.dateColumn() != null) {
            dates.add(cause.dateColumn());
        }
        // The cause of an earlier failure is more use to the operator than an event that merely restarted the copy.
        String newReason = failures > 0 && cause.failures() == 0 ? reason : cause.reason();
        return new CopyAttempt(
                newId, newReason, Set.copyOf(dates), exact || cause.exact(), newId, failures + cause.failures(), null);
    }

    public CopyAttempt inGroup(long newGroup) {
        return new CopyAttempt(id, reason, datesAsText, true, newGroup, failures, staging);
    }

    public CopyAttempt withoutFailures() {
        return new CopyAttempt(id, reason, datesAsText, exact, group, 0, staging);
    }

    /** Changes cannot be replayed twice on rows that have no key. */
    CopyAttempt staged(Staging created) {
        boolean keyless = created.schema()
                .rowKey()
                .filter(created.table().schema().indexes()::contains)
                .isEmpty();
        return new CopyAttempt(id, reason, datesAsText, exact || keyless, group, failures, created);
    }
}
