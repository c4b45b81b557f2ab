package dev.sideduck.proxy.query.execution;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Bounds the queries that work in DuckDB at one time, and those that wait to. New queries get a slot in the order
 * of their arrival. One that is streaming needs a slot again for each batch, and then waits behind at most one new query.
 */
public final class ExecutionSlots {
    private final Semaphore free;
    private final Semaphore nextNewcomer = new Semaphore(1, true);
    private final AtomicInteger waiting = new AtomicInteger();
    private final int queue;

    ExecutionSlots(int concurrency, int queue) {
        this.free = new Semaphore(concurrency, true);
        this.queue = queue;
    }

    void take(Cancellation cancellation, boolean first) {
        if (waiting.get() == 0 && free.tryAcquire()) {
            return;
        }
        try {
            if (waiting.incrementAndGet() > queue && first) {
                throw Failures.busy("queries are waiting for their turn");
            }
            cancellation.await(() -> {
                if (first) {
                    acquireAsNewcomer();
                } else {
                    free.acquire();
                }
                return true;
            });
        } finally {
            waiting.decrementAndGet();
        }
    }

    private void acquireAsNewcomer() throws InterruptedException {
        nextNewcomer.acquire();
        try {
            free.acquire();
        } finally {
            nextNewcomer.release();
        }
    }

    void release() {
        free.release();
    }

    public int waiting() {
        return waiting.get();
    }
}
