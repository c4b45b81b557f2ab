package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How replication is going.
 *
 * @param problem the cause and the remedy, while something is wrong
 * @param ready whether every table has had its first copy, and replication is not stopped
 * @param lagSeconds the largest lag of the stream and the binlog-fed tables
 * @param fileBytes the database file and its write-ahead log
 * @param lake null unless one is set
 */
public record ReplicaStatus(
        State state,
        @Nullable String problem,
        boolean ready,
        boolean connected,
        long reconnects,
        double lagSeconds,
        String position,
        long fileBytes,
        List<Table> tables,
        @Nullable LakeStatus lake) {

    /** What the replicator is doing. */
    public enum State {
        CONNECTING,
        COPYING,
        STREAMING,
        PAUSED,
        /** Nothing moves, and trying again will not help by itself; the problem says what to do. */
        STOPPED
    }

    /** Where a table stands. */
    public enum TableState {
        /** Its first copy is not finished. */
        COPYING,
        LIVE,
        /** The old copy answers while a new one is made. */
        STALE,
        /** Attempts at a copy keep failing; the problem says why. Any old copy answers. */
        STOPPED
    }

    /**
     * One table. {@code copies} counts the full copies finished; {@code copiedRows} and {@code estimatedRows} describe
     * the one under way.
     */
    public record Table(
            TableName name,
            TableRule.Mode mode,
            TableState state,
            long rows,
            double lagSeconds,
            int copies,
            long copiedRows,
            long estimatedRows,
            @Nullable String problem) {}
}
