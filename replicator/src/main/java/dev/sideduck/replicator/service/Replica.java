package dev.sideduck.replicator.service;

import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.replicator.ReplicaProgress;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.backup.Backups;
import java.sql.SQLException;

/** The copy, as those who query it see it. Safe for use by many threads. */
public interface Replica extends ReplicaProgress {
    /** The latest committed state. Costs one volatile read. */
    ReplicaView latest();

    /** Says that a query has read the copy in this time, which decides how eagerly changes are shown. Does not block. */
    void noteQuery(long nanos);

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
