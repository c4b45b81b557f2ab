package dev.sideduck.proxy.query;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Bounds the queries that work in DuckDB at one time, and those that wait to. First come, first served. */
final class Turns {
    private final Semaphore free;
    private final AtomicInteger waiting = new AtomicInteger();
    private final int queue;

    Turns(int concurrency, int queue) {
        this.free = new Semaphore(concurrency, true);
        this.queue = queue;
    }

    void take(Cancellation cancellation, boolean mayRefuse) {
        if (waiting.get() == 0 && free.tryAcquire()) {
            return;
        }
        try {
            if (waiting.incrementAndGet() > queue && mayRefuse) {
                throw Failures.busy("queries are waiting for their turn");
            }
            cancellation.await(() -> {
                free.acquire();
                return true;
            });
        } finally {
            waiting.decrementAndGet();
        }
    }

    void release() {
        free.release();
    }

    int waiting() {
        return waiting.get();
    }
}
