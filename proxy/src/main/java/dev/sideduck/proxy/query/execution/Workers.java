package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.QueryException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads that serve queries, so that event loops never block. A thread that waits for a client or for fresh data
 * holds none of the {@link ExecutionSlots}, so there are more threads than slots.
 */
public final class Workers implements Executor {
    /** DuckDB's parser and binder recurse on the caller's stack. Only the pages that are touched cost memory. */
    private static final long STACK_BYTES = 16L << 20;

    private final ThreadPoolExecutor pool;

    public Workers(int threads) {
        AtomicInteger count = new AtomicInteger();
        pool = new ThreadPoolExecutor(0, threads, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
            Thread thread = new Thread(null, task, "query-" + count.incrementAndGet(), STACK_BYTES);
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Throws a {@link QueryException} when every thread is taken. */
    @Override
    public void execute(Runnable task) {
        try {
            pool.execute(task);
        } catch (RejectedExecutionException e) {
            throw pool.isShutdown() ? Failures.shuttingDown() : Failures.busy("queries are in progress");
        }
    }

    public void shutdown() {
        pool.shutdown();
    }

    public boolean awaitIdle(long nanos) throws InterruptedException {
        return pool.awaitTermination(nanos, TimeUnit.NANOSECONDS);
    }
}
