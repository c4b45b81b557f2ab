package dev.sideduck.proxy.query;

import dev.sideduck.proxy.error.ErrorCode;
import dev.sideduck.proxy.error.QueryException;
import org.jspecify.annotations.Nullable;

/** Stops one query at any stage, from any thread. Make a new one for each query. */
public final class Cancellation {
    private volatile @Nullable QueryException reason;
    private @Nullable Runnable interrupter;

    /** Something that blocks. */
    interface Wait<T, E extends Exception> {
        T get() throws InterruptedException, E;
    }

    /** Does not block. The query fails with {@link ErrorCode#INTERRUPTED}. */
    public void cancel() {
        cancel(new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted"));
    }

    /** The first reason stands. Each call interrupts again, since DuckDB forgets an interrupt when a query starts. */
    synchronized void cancel(QueryException why) {
        if (reason == null) {
            reason = why;
        }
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

    @Nullable
    QueryException reason() {
        return reason;
    }

    synchronized void arm(Runnable action) {
        check();
        interrupter = action;
    }

    synchronized void disarm() {
        interrupter = null;
    }

    /** Waits in a way that cancelling ends. */
    <T, E extends Exception> T await(Wait<T, E> wait) throws E {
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
