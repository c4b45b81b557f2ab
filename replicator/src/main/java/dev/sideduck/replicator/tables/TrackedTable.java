package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state of a source table that replication follows: one that is selected, or one whose foreign-key actions reach
 * such a table. Transitions return a new value and have no other effect.
 *
 * <p>Epochs tell which copies are in step. A new epoch begins whenever a table turns stale, and each copy knows the
 * epoch in which it last changed. A stale copy fits those that have not changed after its own last epoch.
 */
public sealed interface TrackedTable {
    /** The last epoch of a stale copy that fits no other table. */
    long NO_EPOCH = -1;

    TableName name();

    /** The source's definition when it was last known. */
    @Nullable
    TableSchema lastSchema();

    /** How many full copies were finished. */
    default int copies() {
        return 0;
    }

    /** What answers queries. */
    default @Nullable StoredTable stored() {
        return null;
    }

    /** The copy that takes the binlog's changes directly. */
    default @Nullable StoredTable live() {
        return null;
    }

    /** The copy that is wanted or under way. */
    default @Nullable CopyAttempt attempt() {
        return null;
    }

    /** The epoch in which what answers queries last changed. */
    default long changedIn() {
        return 0;
    }

    default CopyAttempt.@Nullable Staging staging() {
        CopyAttempt attempt = attempt();
        return attempt == null ? null : attempt.staging();
    }

    /** The definition at the stream's position, or null if that is not known. */
    default @Nullable TableSchema currentSchema() {
        return attempt() == null || live() != null || staging() != null ? lastSchema() : null;
    }

    /** The copy, old or new, whose columns are those of the current definition. */
    default @Nullable StoredTable currentColumns() {
        CopyAttempt.Staging staging = staging();
        return live() != null || staging == null ? live() : staging.table();
    }

    /** Whether its rows do not move, and attempts at a copy keep failing. */
    default boolean isStopped() {
        CopyAttempt attempt = attempt();
        return live() == null && attempt != null && attempt.failures() >= CopyAttempt.FAILURES_TO_STOP;
    }

    /** Its changes can no longer be followed. What it holds was complete at the moment {@code asOf}, in {@code epoch}. */
    default TrackedTable needsCopy(long id, CopyCause cause, long asOf, long epoch) {
        CopyAttempt earlier = attempt();
        CopyAttempt next = earlier == null ? CopyAttempt.first(id, cause) : earlier.next(id, cause);
        StoredTable live = live();
        if (live != null) {
            return new Stale(Objects.requireNonNull(lastSchema()), live, copies(), changedIn(), next, asOf, epoch);
        }
        return earlier == null ? new Copying(name(), lastSchema(), 0, next, asOf) : withAttempt(next);
    }

    /** Gives up the attempt under way for a new one. A table that is still fed stays so. */
    default TrackedTable retry(long id, CopyCause cause) {
        return withAttempt(Objects.requireNonNull(attempt()).next(id, cause));
    }

    /** From here on its changes are spooled for the staging table. */
    default TrackedTable staged(CopyAttempt.Staging staging) {
        return withAttempt(Objects.requireNonNull(attempt()).staged(staging));
    }

    /** The staging table has taken the old copy's place. */
    default Live copied(StoredTable stored) {
        return new Live(Objects.requireNonNull(staging()).schema(), stored, copies() + 1, changedIn());
    }

    default TrackedTable withAttempt(CopyAttempt attempt) {
        throw new IllegalStateException("No copy of " + name() + " is wanted");
    }

    /** The same state, after a change to the copy that answers queries. */
    default TrackedTable withCopy(TableSchema schema, StoredTable stored, long epoch) {
        throw new IllegalStateException(name() + " has no copy");
    }

    default TrackedTable withStored(StoredTable stored) {
        return withCopy(Objects.requireNonNull(lastSchema()), stored, changedIn());
    }

    /**
     * Not replicated itself, and followed only for its foreign-key actions.
     *
     * @param lastSchema null if the source does not show it
     */
    record Parent(TableName name, @Nullable TableSchema lastSchema) implements TrackedTable {}

    /** Wanted since the moment {@code asOf}, with nothing to answer queries from yet. */
    record Copying(
            TableName name,
            @Nullable TableSchema lastSchema,
            @Override int copies,
            @Override CopyAttempt attempt,
            long asOf)
            implements TrackedTable {
        @Override
        public TrackedTable withAttempt(CopyAttempt next) {
            return new Copying(
                    name, next.staging() == null ? lastSchema : next.staging().schema(), copies, next, asOf);
        }
    }

    /** Kept up to date by the binlog. */
    record Live(
            TableSchema lastSchema,
            @Override StoredTable stored,
            @Override int copies,
            @Override long changedIn) implements TrackedTable {
        @Override
        public TableName name() {
            return lastSchema.name();
        }

        @Override
        public StoredTable live() {
            return stored;
        }

        @Override
        public Live withCopy(TableSchema schema, StoredTable changed, long epoch) {
            return new Live(schema, changed, copies, epoch);
        }

        public Resyncing resync(long id, CopyCause cause) {
            return new Resyncing(this, CopyAttempt.first(id, cause));
        }
    }

    /** Kept up to date by the binlog, while a new copy is made to replace it. */
    record Resyncing(Live fed, @Override CopyAttempt attempt) implements TrackedTable {
        @Override
        public TableName name() {
            return fed.name();
        }

        @Override
        public TableSchema lastSchema() {
            return fed.lastSchema();
        }

        @Override
        public int copies() {
            return fed.copies();
        }

        @Override
        public StoredTable stored() {
            return fed.stored();
        }

        @Override
        public StoredTable live() {
            return fed.stored();
        }

        @Override
        public long changedIn() {
            return fed.changedIn();
        }

        @Override
        public TrackedTable withAttempt(CopyAttempt next) {
            return new Resyncing(fed, next);
        }

        @Override
        public TrackedTable withCopy(TableSchema schema, StoredTable changed, long epoch) {
            return new Resyncing(fed.withCopy(schema, changed, epoch), attempt);
        }
    }

    /**
     * Answers from an old copy while a new one is made.
     *
     * @param asOf the moment, in nanoseconds since 1970, at which the old copy was last known to be complete
     * @param lastEpoch the last epoch in which it was kept up to date
     */
    record Stale(
            TableSchema lastSchema,
            @Override StoredTable stored,
            @Override int copies,
            @Override long changedIn,
            @Override CopyAttempt attempt,
            long asOf,
            long lastEpoch)
            implements TrackedTable {
        @Override
        public TableName name() {
            return lastSchema.name();
        }

        @Override
        public TrackedTable withAttempt(CopyAttempt next) {
            return new Stale(
                    next.staging() == null ? lastSchema : next.staging().schema(),
                    stored,
                    copies,
                    changedIn,
                    next,
                    asOf,
                    lastEpoch);
        }

        /** Its rows are still those of its last epoch, whatever is done to their name or columns. */
        @Override
        public TrackedTable withCopy(TableSchema schema, StoredTable changed, long epoch) {
            return new Stale(schema, changed, copies, changedIn, attempt, asOf, lastEpoch);
        }

        /** Its pending changes were given up, so its rows are of an earlier commit that no other table is known to share. */
        public Stale completeOnlyAt(long moment) {
            return new Stale(lastSchema, stored, copies, changedIn, attempt, Math.min(asOf, moment), NO_EPOCH);
        }

        public Copying withoutCopy() {
            return new Copying(name(), lastSchema, copies, attempt, asOf);
        }
    }
}
