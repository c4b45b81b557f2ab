package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.view.ReaderDemand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The one writer. It commits only between source transactions: in large batches when behind, and when the stream runs
 * dry, at once if a reader would gain from it and otherwise at its {@link CommitPacing}.
 */
final class WriterLoop implements Writer {
    private static final long LONGEST_BATCH_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long PENDING_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long BACKLOG_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final long BACKLOG_BYTES = 1 << 20;

    private final Inbox inbox;
    private final WriterTarget target;
    private final LongSupplier clock;
    private final ReaderDemand demand;
    private final long batchBytes;
    private final CommitPacing pace;
    // Other threads add and withdraw, and each operation holds the list's own lock.
    private final List<Task<?>> tasks = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean stopping;
    // From here on, for the writer's thread.
    private @Nullable Position position;
    private boolean insideTransaction;
    private long bytes;
    private long batchStarted;

    private static final class Task<T> {
        final @Nullable FileOffset after;
        final WriterCommand<T> command;
        final CompletableFuture<T> future = new CompletableFuture<>();

        @Nullable
        T result;

        Task(@Nullable FileOffset after, WriterCommand<T> command) {
            this.after = after;
            this.command = command;
        }

        boolean isDue(Position at) {
            return after == null || at.at().reaches(after);
        }

        void run(WriterTarget target, Position at) {
            target.run(command, at, answer -> result = answer);
        }

        void complete() {
            future.complete(result);
        }
    }

    /** The clock reads like {@link System#nanoTime}. */
    WriterLoop(Inbox inbox, WriterTarget target, ReaderDemand demand, long batchBytes, LongSupplier clock) {
        this.inbox = inbox;
        this.target = target;
        this.demand = demand;
        this.batchBytes = batchBytes;
        this.clock = clock;
        this.pace = new CommitPacing(clock.getAsLong());
    }

    @Override
    public <T> CompletableFuture<T> submit(@Nullable FileOffset after, WriterCommand<T> command) {
        Task<T> task = new Task<>(after, command);
        tasks.add(task);
        inbox.wake();
        return task.future;
    }

    @Override
    public boolean withdraw(CompletableFuture<?> submitted) {
        return tasks.removeIf(task -> task.future == submitted);
    }

    /** Makes {@link #run} return. */
    void stop() {
        stopping = true;
        inbox.wake();
    }

    /** Runs until stopped. A source transaction that is open by then is left uncommitted. */
    void run() throws InterruptedException {
        while (!stopping) {
            Pause pause = step();
            if (pause.endsAtAnyTransaction()) {
                inbox.await(pause.nanos());
            } else if (pause.nanos() > 0) {
                inbox.awaitMany(pause.nanos());
            }
        }
        if (!insideTransaction) {
            commit(false);
            target.savePosition();
        }
    }

    /** For how long there is nothing to do, unless the inbox wakes the writer. */
    record Pause(long nanos, boolean endsAtAnyTransaction) {
        static final Pause NONE = new Pause(0, false);
    }

    /** Takes in at most one transaction, and commits if that is due. Never waits. */
    Pause step() {
        Inbox.Arrival arrival = inbox.poll();
        if (arrival != null) {
            apply(arrival);
        }
        if (insideTransaction) {
            return arrival == null ? new Pause(LONGEST_BATCH_NANOS, true) : Pause.NONE;
        }
        long now = clock.getAsLong();
        if (bytes >= batchBytes || (bytes > 0 && now - batchStarted >= LONGEST_BATCH_NANOS)) {
            endBatch();
            return Pause.NONE;
        }
        return arrival == null ? whenDry(now) : Pause.NONE;
    }

    private Pause whenDry(long now) {
        if (bytes > 0 && tasks.isEmpty()) {
            long rest = pace.restLeft(now);
            long onTheWay = bytesOnTheWay();
            if (onTheWay >= BACKLOG_BYTES) {
                return new Pause(BACKLOG_CHECK_NANOS, false);
            } else if (rest > 0 && !demand.isUrgent(target.changed())) {
                return new Pause(rest, demand.expectsChange());
            } else if (onTheWay > 0) {
                return new Pause(BACKLOG_CHECK_NANOS, true);
            }
        }
        endBatch();
        return new Pause(target.hasPending() ? PENDING_CHECK_NANOS : LONGEST_BATCH_NANOS, true);
    }

    /** What the source is known to have sent or to be sending. Until that is in, a commit would satisfy no fresh reader. */
    private long bytesOnTheWay() {
        FileOffset end = target.nextProbe();
        FileOffset at = Objects.requireNonNull(position).at();
        if (end == null || at.reaches(end)) {
            return 0;
        }
        return end.file().equals(at.file()) ? end.offset() - at.offset() : BACKLOG_BYTES;
    }

    private void endBatch() {
        commit(false);
        runDueTasks();
        target.checkpointIfDue();
    }

    private void apply(Inbox.Arrival arrival) {
        SourceTransaction transaction = arrival.transaction();
        Position end = transaction.end();
        // DDL and a transaction in parts get a commit of their own, so that a rollback takes nothing else along.
        boolean alone = end == null || transaction.hasStatement();
        if (alone && !insideTransaction) {
            // The parts can take minutes, for which nobody who needs pending changes applied should have to wait.
            commit(end == null);
        }
        if (bytes == 0) {
            batchStarted = clock.getAsLong();
        }
        target.apply(
                arrival, Objects.requireNonNullElse(position, Position.NONE).at());
        bytes += arrival.bytes();
        insideTransaction = end == null;
        if (end != null) {
            position = end;
            if (alone) {
                commit(false);
                target.checkpointIfDue();
            }
        }
    }

    private void commit(boolean applyAll) {
        long start = clock.getAsLong();
        demand.serve(target.changed(), start);
        if (target.commit(position, applyAll)) {
            pace.worked(start, clock.getAsLong());
        }
        bytes = 0;
    }

    private void runDueTasks() {
        Position at = position;
        if (at == null || tasks.isEmpty()) {
            return;
        }
        List<Task<?>> due = new ArrayList<>();
        tasks.removeIf(task -> task.isDue(at) && due.add(task));
        due.forEach(task -> task.run(target, at));
        commit(false);
        due.forEach(Task::complete);
    }
}
