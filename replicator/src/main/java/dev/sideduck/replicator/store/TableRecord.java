package dev.sideduck.replicator.store;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TrackedTable} as the data directory holds it. Components that format 1 lacks read as null, false or 0.
 *
 * @param changedIn the epoch of the last change
 */
record TableRecord(
        TableName name,
        @Nullable TableSchema lastSchema,
        @Nullable StoredTable stored,
        @Nullable CopyRecord recopy,
        int copies,
        long changedIn) {
    /**
     * A copy that is wanted or under way.
     *
     * @param fed whether the old copy still takes the binlog's changes
     * @param lastEpoch null where it is not known, so that the old copy fits no other table
     */
    @JsonIgnoreProperties("keepsSchema")
    record CopyRecord(
            long id,
            String reason,
            long asOf,
            Set<String> datesAsText,
            boolean exact,
            @Nullable StoredTable staging,
            @Nullable TableSchema stagingSchema,
            boolean fed,
            @Nullable Long group,
            int failures,
            @Nullable Long lastEpoch) {}

    static TableRecord of(TrackedTable table) {
        CopyAttempt attempt = table.attempt();
        CopyAttempt.Staging staging = table.staging();
        boolean fed = table.live() != null;
        CopyRecord copy = attempt == null
                ? null
                : new CopyRecord(
                        attempt.id(),
                        attempt.reason(),
                        table instanceof TrackedTable.Stale stale
                                ? stale.asOf()
                                : table instanceof TrackedTable.Copying copying ? copying.asOf() : 0,
                        attempt.datesAsText(),
                        attempt.exact(),
                        staging == null ? null : staging.table(),
                        staging != null && fed ? staging.schema() : null,
                        fed,
                        attempt.group(),
                        attempt.failures(),
                        table instanceof TrackedTable.Stale stale ? Long.valueOf(stale.lastEpoch()) : null);
        return new TableRecord(
                table.name(), table.lastSchema(), table.stored(), copy, table.copies(), table.changedIn());
    }

    TrackedTable toTable() {
        if (stored == null) {
            return recopy == null
                    ? new TrackedTable.Parent(name, lastSchema)
                    : new TrackedTable.Copying(name, lastSchema, copies, attempt(recopy), recopy.asOf());
        }
        TrackedTable.Live live = new TrackedTable.Live(Objects.requireNonNull(lastSchema), stored, copies, changedIn);
        if (recopy == null) {
            return live;
        }
        return recopy.fed()
                ? new TrackedTable.Resyncing(live, attempt(recopy))
                : new TrackedTable.Stale(
                        lastSchema,
                        stored,
                        copies,
                        changedIn,
                        attempt(recopy),
                        recopy.asOf(),
                        Objects.requireNonNullElse(recopy.lastEpoch(), TrackedTable.NO_EPOCH));
    }

    private CopyAttempt attempt(CopyRecord copy) {
        return new CopyAttempt(
                copy.id(),
                copy.reason(),
                copy.datesAsText(),
                copy.exact(),
                Objects.requireNonNullElse(copy.group(), copy.id()),
                copy.failures(),
                copy.staging() == null
                        ? null
                        : new CopyAttempt.Staging(
                                Objects.requireNonNullElse(copy.stagingSchema(), lastSchema), copy.staging()));
    }
}
