package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicaProgress;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.TableStoppedException;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.pipeline.ActiveSession;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.view.Publisher;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Replication as a verification sees it. Every wait ends if the run is cancelled or replication gets no further. */
public record Replication(
        ReplicaProgress replica, Publisher publisher, Supplier<@Nullable ActiveSession> link, Duration patience) {
    private static final Duration POLL = Duration.ofMillis(200);

    @Nullable
    TrackedTable tracked(TableName name) {
        return publisher.latest().contents().definitions().tables().get(name);
    }

    ActiveSession currentLink() {
        ActiveSession current = link.get();
        if (current == null) {
            throw linkLost();
        }
        return current;
    }

    /** Waits until the table holds all that the source has committed by now, through a copy if one is under way. */
    void awaitFresh(Verification run, TableName name) throws InterruptedException {
        long since = System.nanoTime();
        long lastProgress = since;
        String position = "";
        long mostCopied = 0;
        while (true) {
            run.checkWanted();
            try {
                replica.awaitFresh(since, name::equals, POLL);
                return;
            } catch (TableStoppedException e) {
                throw new Interruption(Interruption.Reach.TABLE, String.valueOf(e.getMessage()));
            } catch (TimeoutException e) {
                ReplicaStatus status = replica.status();
                if (status.state() == ReplicaStatus.State.PAUSED) {
                    throw new Interruption(Interruption.Reach.RUN, "Replication is paused. Resume it first.");
                }
                // Either the stream or the table's copy is what must move.
                boolean streamIsBehind = !publisher.freshness().isConnected()
                        || publisher.latest().lagSeconds(List.of()) > (System.nanoTime() - since) / 1e9;
                long copied = copiedRows(status, name);
                if (streamIsBehind ? !status.position().equals(position) : copied > mostCopied) {
                    position = status.position();
                    mostCopied = Math.max(mostCopied, copied);
                    lastProgress = System.nanoTime();
                } else if (System.nanoTime() - lastProgress > patience.toNanos()) {
                    throw new Interruption(
                            streamIsBehind ? Interruption.Reach.RUN : Interruption.Reach.TABLE,
                            String.valueOf(e.getMessage()));
                }
            }
        }
    }

    private static long copiedRows(ReplicaStatus status, TableName name) {
        return status.tables().stream()
                .filter(table -> table.name().equals(name))
                .mapToLong(ReplicaStatus.Table::copiedRows)
                .sum();
    }

    /** Runs a command on the session's writer, once it has passed an offset, and waits for its commit. */
    <T> T call(Verification run, ActiveSession session, @Nullable FileOffset after, WriterCommand<T> command)
            throws InterruptedException {
        CompletableFuture<T> result = session.writer().submit(after, command);
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                return result.get(POLL.toNanos(), TimeUnit.NANOSECONDS);
            } catch (ExecutionException e) {
                throw new IllegalStateException(e.getCause());
            } catch (TimeoutException e) {
                run.checkWanted();
                if (!session.equals(link.get())) {
                    throw linkLost();
                } else if (System.nanoTime() - deadline > 0 && session.writer().withdraw(result)) {
                    throw new Interruption(Interruption.Reach.ATTEMPT, "Replication fell behind during each try.");
                }
            }
        }
    }

    private static Interruption linkLost() {
        return new Interruption(Interruption.Reach.ATTEMPT, "Replication lost its connection during each try.");
    }
}
