package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Replica;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Remembers when a session last may have written, until the copy is known to hold that. */
final class OwnWrites {
    /** Past this, MySQL is likely to answer sooner than the copy catches up. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final Replica replica;
    private boolean pending;
    private long writtenAt;

    OwnWrites(Replica replica) {
        this.replica = replica;
    }

    boolean arePending() {
        return pending;
    }

    void note() {
        pending = true;
        writtenAt = System.nanoTime();
    }

    /** Waits briefly for the writes to reach these tables, and says whether they have. */
    boolean reach(Predicate<TableName> tables) {
        if (pending && !await(tables, PATIENCE)) {
            return false;
        }
        pending = pending && !await(table -> true, Duration.ZERO);
        return true;
    }

    private boolean await(Predicate<TableName> tables, Duration limit) {
        try {
            replica.awaitFresh(writtenAt, tables, limit);
            return true;
        } catch (TimeoutException behind) {
            return false;
        } catch (InterruptedException e) {
            throw new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted", e);
        }
    }
}
