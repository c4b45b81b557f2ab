package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.apply.Applier;
import dev.sideduck.replicator.apply.CopyLedger;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.view.ReaderDemand;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one writer. It commits only between source transactions: in large batches when behind, and when the stream runs
 * dry, at once if someone is reading and otherwise at its {@link CommitPacing}.
 */
final class WriterLoop implements Writer {
    private static final long LONGEST_BATCH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Inbox inbox;
    private final Applier applier;
    private final Batch batch;
    private final Committer committer;
    private final ReaderDemand demand;
    private final long batchBytes;
    private final CommitPacing pace = new CommitPacing(System.nanoTime());
    private final Queue<Task<?>> tasks = new ConcurrentLinkedQueue<>();
    private volatile boolean stopping;
    private @Nullable Position position;
    private boolean insideTransaction;
    private long bytes;
    private long batchStarted;

    private final class Task<T> {
        final @Nullable FileOffset after;
        final BiFunction<CopyLedger, Position, T> work;
        final CompletableFuture<T> future = new CompletableFuture<>();

        @Nullable
        T result;

        Task(@Nullable FileOffset after, BiFunction<CopyLedger, Position, T> work) {
            this.after = after;
            this.work = work;
        }

        boolean isDue(Position at) {
            return after == null || at.at().reaches(after);
        }

        void run(Position at) {
            result = work.apply(applier.ledger(), at);
        }

        void complete() {
            future.complete(result);
        }
    }

    WriterLoop(Inbox inbox, Applier applier, Batch batch, Committer committer, ReaderDemand demand, long batchBytes) {
        this.inbox = inbox;
        this.applier = applier;
        this.batch = batch;
        this.committer = committer;
        this.demand = demand;
        this.batchBytes = batchBytes;
    }

    @Override
    public <T> CompletableFuture<T> submit(@Nullable FileOffset after, BiFunction<CopyLedger, Position, T> work) {
        Task<T> task = new Task<>(after, work);
        tasks.add(task);
        inbox.wake();
        return task.future;
    }

    /** Makes {@link #run} return. */
    void stop() {
        stopping = true;
        inbox.wake();
    }

    /** Runs until stopped. A source transaction that is open by then is left uncommitted. */
    void run() throws InterruptedException {
        while (!stopping) {
            Inbox.Arrival arrival = inbox.poll();
            if (arrival != null) {
                apply(arrival);
            }
            long now = System.nanoTime();
            if (insideTransaction) {
                if (arrival == null) {
                    inbox.await(LONGEST_BATCH_NANOS);
                }
            } else if (bytes >= batchBytes || (bytes > 0 && now - batchStarted >= LONGEST_BATCH_NANOS)) {
                endBatch();
            } else if (arrival == null) {
                whenDry(now);
            }
        }
        if (!insideTransaction) {
            commit();
            committer.save();
        }
    }

    private void whenDry(long now) throws InterruptedException {
        long rest = pace.restLeft(now);
        if (bytes > 0 && rest > 0 && tasks.isEmpty() && !demand.isPresent(now)) {
            inbox.awaitMany(rest);
            return;
        }
        endBatch();
        inbox.await(LONGEST_BATCH_NANOS);
    }

    private void endBatch() {
        commit();
        runDueTasks();
        batch.finish(committer::tidy);
    }

    private void apply(Inbox.Arrival arrival) {
        SourceTransaction transaction = arrival.transaction();
        Position end = transaction.end();
        // DDL and transactions that come in parts get a commit of their own, so that a rollback takes nothing else
        // along.
        boolean alone = end == null || transaction.hasStatement();
        if (alone && !insideTransaction) {
            commit();
        }
        if (bytes == 0) {
            batchStarted = System.nanoTime();
        }
        if (!transaction.changes().isEmpty() || transaction.xa() != null) {
            FileOffset start = Objects.requireNonNull(position).at();
            batch.apply(transaction, start);
        }
        bytes += arrival.bytes();
        insideTransaction = end == null;
        if (end == null) {
            batch.spill();
            return;
        }
        position = end;
        committer.received(arrival);
        if (alone) {
            commit();
            batch.finish(committer::tidy);
        }
    }

    private void commit() {
        batch.run(committer::beforeWriting);
        long start = System.nanoTime();
        batch.flush();
        batch.finish(() -> committer.commit(position));
        bytes = 0;
        pace.worked(start, System.nanoTime());
    }

    private void runDueTasks() {
        Position at = position;
        if (at == null || tasks.isEmpty()) {
            return;
        }
        List<Task<?>> due = new ArrayList<>();
        tasks.removeIf(task -> task.isDue(at) && due.add(task));
        due.forEach(task -> batch.run(() -> task.run(at)));
        commit();
        due.forEach(Task::complete);
    }
}
