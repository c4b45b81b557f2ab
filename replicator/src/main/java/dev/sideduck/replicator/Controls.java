package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an administrator can do to replication. Each call may block for a moment, and its effect lasts over restarts. */
public interface Controls {
    /** Returns once nothing more is applied. */
    void pause();

    /** Goes on, also past the new columns that caused a pause. */
    void resume();

    /**
     * Copies a table again while the old copy answers, or all tables for null. All also accepts a source that was refused.
     *
     * @throws IllegalArgumentException if the table is not replicated
     */
    void resync(@Nullable TableName table);

    DriftPolicy driftPolicy();

    void setDriftPolicy(DriftPolicy policy);

    List<Drift> drifts();
}
