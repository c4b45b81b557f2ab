package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.backup.Backups;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** The copy, as those who query it see it. Safe for use by many threads. */
public interface Replica {
    /** The latest committed state. Costs one volatile read. */
    ReplicaView latest();

    /** Says that a query has read the copy in this time, which decides how eagerly changes are shown. Does not block. */
    void noteQuery(long nanos);

    MemoryGauge memory();

    RightOfWay rightOfWay();

    ReplicaStatus status();

    /** {@link ReplicaStatus#ready} alone, which costs nothing per table. */
    boolean isReady();

    /** {@link ReplicaStatus#lagSeconds} alone. */
    double lagSeconds();

    Backups backups();

    /** Opens a DuckDB connection for one thread at a time. */
    ReplicaReader openReader() throws SQLException;

    /**
     * Waits until the binlog, and each table that {@code tables} accepts, is applied up to all that the source had
     * committed at the moment {@code since}, a reading of {@link System#nanoTime}.
     *
     * @throws TimeoutException with a message that says what is behind and why
     */
    void awaitFresh(long since, Predicate<TableName> tables, Duration timeout)
            throws InterruptedException, TimeoutException;
}
