package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stops one query at any stage, from any thread. Make a new one for each query. */
public final class Cancellation {
    // All three change only under the lock of this.
    private volatile @Nullable QueryException reason;
    private @Nullable Runnable interrupter;
    private boolean suspended;

    /** Something that blocks. */
    public interface Wait<T, E extends Exception> {
        T get() throws InterruptedException, E;
    }

    /** Does not block. The query fails with {@link ErrorCode#INTERRUPTED}. */
    public void cancel() {
        cancel(new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted"));
    }

    /** The first reason stands. Each call interrupts again, since DuckDB forgets an interrupt when a query starts. */
    synchronized void cancel(QueryException why) {
        if (reason == null || (suspended && !why.equals(reason))) {
            reason = why;
            suspended = false;
        }
        interrupt();
    }

    /** Cancels in a way that {@link #resume} can undo. */
    synchronized void suspend(QueryException why) {
        if (reason == null) {
            reason = why;
            suspended = true;
        }
        interrupt();
    }

    /** Returns whether the query was suspended, and may now start again. */
    synchronized boolean resume() {
        boolean was = suspended;
        if (was) {
            reason = null;
            suspended = false;
        }
        return was;
    }

    synchronized void interrupt() {
        if (interrupter != null) {
            interrupter.run();
        }
    }

    /** Throws the reason, if the query was cancelled or has timed out. */
    public void check() {
        QueryException why = reason;
        if (why != null) {
            throw why;
        }
    }

    /** Whether the query is cancelled for good, and not just suspended. */
    synchronized boolean isFinal() {
        return reason != null && !suspended;
    }

    @Nullable
    QueryException reason() {
        return reason;
    }

    public synchronized void arm(Runnable action) {
        check();
        interrupter = action;
    }

    public synchronized void disarm() {
        interrupter = null;
    }

    public void sleep(Duration time) {
        await(() -> {
            Thread.sleep(time.toMillis());
            return true;
        });
    }

    /** Runs Java code that looks at its thread's interrupt flag. */
    public <T> T compute(Supplier<T> work) {
        try {
            return await(work::get);
        } catch (QueryException e) {
            check();
            throw e;
        }
    }

    /** Waits in a way that cancelling ends. */
    public <T, E extends Exception> T await(Wait<T, E> wait) throws E {
        arm(Thread.currentThread()::interrupt);
        try {
            return wait.get();
        } catch (InterruptedException e) {
            check();
            throw Failures.shuttingDown();
        } finally {
            disarm();
            // An interrupt that came as the wait ended must not hit the thread's next task.
            Thread.interrupted();
        }
    }
}
