package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run over some tables. Any thread may look at it or cancel it. */
public final class Verification {
    /** Where a run stands, and how it ended. */
    public enum State {
        QUEUED,
        RUNNING,
        EQUAL,
        REPAIRED,
        DIFFERENT,
        /** No difference is known, but a table failed, or none could be compared. */
        INCOMPLETE,
        CANCELLED;

        public boolean isFinal() {
            return this != QUEUED && this != RUNNING;
        }
    }

    /** What was asked for. If it names all tables, one that the copy lacks is a difference too. */
    public record Request(List<TableName> tables, boolean repair, boolean throttled) {}

    /** A run at one moment. {@code results} follow the order of the request's tables. */
    public record Progress(
            State state,
            @Nullable Instant started,
            @Nullable Instant finished,
            long rowsRead,
            List<TableResult> results) {}

    private final long id;
    private final Request request;
    private final AtomicLong rowsRead = new AtomicLong();
    // From here to onCancel, guarded by this.
    private final List<TableResult> results = new ArrayList<>();
    private State state = State.QUEUED;
    private @Nullable Instant started;
    private @Nullable Instant finished;
    private Runnable onCancel = () -> {};
    private volatile boolean cancelled;
    private boolean gotThrough;

    Verification(long id, Request request) {
        this.id = id;
        this.request = request;
    }

    public long id() {
        return id;
    }

    public Request request() {
        return request;
    }

    public synchronized Progress progress() {
        return new Progress(state, started, finished, rowsRead.get(), List.copyOf(results));
    }

    public synchronized State state() {
        return state;
    }

    synchronized void cancel() {
        cancelled = true;
        onCancel.run();
    }

    /** Sets what ends a read that waits for the source. */
    synchronized void onCancel(Runnable action) {
        onCancel = action;
    }

    void checkWanted() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    void read(long rows) {
        rowsRead.addAndGet(rows);
    }

    synchronized void begin() {
        state = State.RUNNING;
        started = Instant.now();
    }

    synchronized void add(TableResult result) {
        results.add(result);
    }

    synchronized void gotThrough() {
        gotThrough = true;
    }

    /** The state in which the run would end now. */
    synchronized State verdict() {
        if (!gotThrough) {
            return cancelled
                    ? State.CANCELLED
                    : any(TableResult.Outcome.DIFFERENT) ? State.DIFFERENT : State.INCOMPLETE;
        } else if (any(TableResult.Outcome.DIFFERENT)) {
            return State.DIFFERENT;
        } else if (any(TableResult.Outcome.FAILED)) {
            return State.INCOMPLETE;
        } else if (any(TableResult.Outcome.REPAIRED)) {
            return State.REPAIRED;
        }
        return any(TableResult.Outcome.EQUAL) ? State.EQUAL : State.INCOMPLETE;
    }

    private boolean any(TableResult.Outcome outcome) {
        return results.stream().anyMatch(result -> result.outcome() == outcome);
    }

    synchronized void end(State verdict) {
        state = verdict;
        finished = Instant.now();
        onCancel = () -> {};
    }
}
