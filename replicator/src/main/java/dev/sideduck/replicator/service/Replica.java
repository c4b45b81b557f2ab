package dev.sideduck.replicator.service;

import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicaProgress;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.backup.Backups;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** The copy, as those who query it see it. Safe for use by many threads. */
public interface Replica extends ReplicaProgress {
    /** The latest committed state. Costs one volatile read. */
    ReplicaView latest();

    /** Says that a query has read these tables in this time, which decides how eagerly their changes are shown. Does not block. */
    void noteQuery(Set<TableName> tables, long nanos);

    /** Has these tables' pending changes applied, and waits at most this long for that. */
    void awaitApplied(Predicate<TableName> tables, Duration patience) throws InterruptedException;

    /** As {@link #awaitFresh}, but leaves changes pending, for a reader that may need only a few of the tables. */
    void awaitCommitted(long since, Predicate<TableName> tables, Duration timeout)
            throws InterruptedException, TimeoutException;

    MemoryGauge memory();

    WriterPriority writerPriority();

    /** {@link ReplicaStatus#ready} alone, which costs nothing per table. */
    boolean isReady();

    /** {@link ReplicaStatus#lagSeconds} alone. */
    double lagSeconds();

    Backups backups();

    NamedZones zones();

    /** Opens a DuckDB connection for one thread at a time. */
    ReplicaReader openReader() throws SQLException;
}
