package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** How far the copy has come. Safe for use by many threads. */
public interface ReplicaProgress {
    ReplicaStatus status();

    /**
     * Waits until the binlog, and each table that {@code tables} accepts, is applied up to all that the source had
     * committed at the moment {@code since}, a reading of {@link System#nanoTime}.
     *
     * @throws TimeoutException with a message that says what is behind and why
     */
    void awaitFresh(long since, Predicate<TableName> tables, Duration timeout)
            throws InterruptedException, TimeoutException;
}
