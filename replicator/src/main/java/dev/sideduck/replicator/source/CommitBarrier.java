package dev.sideduck.replicator.source;

import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Waits until readers can see every transaction up to a position. The source writes a transaction to the binlog before
 * it commits it in the engine, so a snapshot opened in between would lack it, and so would a replay from that position.
 */
public final class CommitBarrier {
    // The states in which a session can be between those two steps. Before 8.0 a commit has no state of its own.
    // The event id tells one of its statements from the next.
    private static final String COMMITTING = """
            SELECT THREAD_ID,
              (SELECT MAX(EVENT_ID) FROM performance_schema.events_statements_current s WHERE s.THREAD_ID = t.THREAD_ID)
            FROM performance_schema.threads t WHERE PROCESSLIST_ID <> CONNECTION_ID() AND (
              PROCESSLIST_STATE IN ('waiting for handler commit', 'query end') OR PROCESSLIST_STATE LIKE '%semi-sync ACK%'
              OR PROCESSLIST_STATE LIKE '%ticket%' OR PROCESSLIST_STATE = 'starting' AND PROCESSLIST_INFO NOT LIKE 'SHOW%'
              OR PROCESSLIST_STATE LIKE '%preceding transaction%')""";
    private static final long GRACE_MILLIS = 1000;
    private static final int TABLE_ACCESS_DENIED = 1142;

    private final BinlogStatus status;
    private @Nullable FileOffset passed;

    public CommitBarrier(BinlogStatus status) {
        this.status = status;
    }

    /** {@code gtids} is the set at that offset, if known. */
    public void await(FileOffset at, @Nullable GtidSet gtids) throws SQLException, InterruptedException {
        if (passed != null && passed.reaches(at)) {
            return;
        }
        if (status.server().mariaDb()) {
            while (!snapshotReaches(at)) {
                Thread.sleep(1);
            }
        } else if (gtids != null && status.usesGtids()) {
            while (!status.executed().containsAll(gtids)) {
                Thread.sleep(1);
            }
        } else {
            awaitCommittingSessions();
        }
        passed = at;
    }

    /** Whether, on MySQL, all that was in the binlog before this call is sure to be visible. It never waits. */
    public boolean isClear() throws SQLException {
        // A transaction owns its GTID from before it is written until after it is visible.
        return status.usesGtids()
                ? Queries.value(status.connection(), "SELECT @@global.gtid_owned")
                        .isEmpty()
                : Set.of().equals(committingSessions());
    }

    // MariaDB's snapshot position moves only with commits, so it can stay behind DDL and rotations for ever.
    private boolean snapshotReaches(FileOffset at) throws SQLException {
        Queries.execute(status.connection(), "START TRANSACTION WITH CONSISTENT SNAPSHOT");
        Optional<FileOffset> position = status.snapshotPosition();
        Queries.execute(status.connection(), "COMMIT");
        return position.filter(visible ->
                        visible.reaches(at) || (visible.fileNumber() == at.fileNumber() && isQuietBetween(visible, at)))
                .isPresent();
    }

    private boolean isQuietBetween(FileOffset visible, FileOffset at) {
        try {
            return status.mariaDbGtidsAt(visible).containsAll(status.mariaDbGtidsAt(at));
        } catch (SQLException e) {
            throw new IllegalStateException("cannot read the source's GTID position", e);
        }
    }

    private void awaitCommittingSessions() throws SQLException, InterruptedException {
        Set<List<String>> waitingFor = committingSessions();
        if (waitingFor == null) {
            awaitBlindly();
            return;
        }
        for (int polls = 0; !waitingFor.isEmpty(); polls++) {
            Thread.sleep(Math.min(polls / 10, 10));
            waitingFor.retainAll(Queries.rows(status.connection(), COMMITTING));
        }
    }

    // What can hold a commit up once the stream has it is a configured delay, or the wait for a semi-synchronous
    // replica.
    private void awaitBlindly() throws SQLException, InterruptedException {
        long due = semiSync("wait_sessions") + semiSync("yes_tx") + semiSync("no_tx");
        while (semiSync("wait_sessions") > 0 && semiSync("yes_tx") + semiSync("no_tx") < due) {
            Thread.sleep(GRACE_MILLIS / 100);
        }
        Thread.sleep(
                GRACE_MILLIS + Long.parseLong(status.server().variable("binlog_group_commit_sync_delay", "0")) / 1000);
    }

    private long semiSync(String counter) throws SQLException {
        return Queries.rows(status.connection(), "SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync_%_" + counter + "'").stream()
                .mapToLong(row -> Long.parseLong(row.get(1)))
                .sum();
    }

    /** Null where the account or the server's settings do not show them. */
    private @Nullable Set<List<String>> committingSessions() throws SQLException {
        if (!status.server().variable("performance_schema", "OFF").equals("ON")) {
            return null;
        }
        try {
            return new HashSet<>(Queries.rows(status.connection(), COMMITTING));
        } catch (SQLException e) {
            if (e.getErrorCode() == TABLE_ACCESS_DENIED) {
                return null;
            }
            throw e;
        }
    }
}
