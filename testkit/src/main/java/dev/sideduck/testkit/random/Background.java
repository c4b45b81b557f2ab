package dev.sideduck.testkit.random;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Repeats a step on a thread of its own. Closing waits for the step under way, and throws what a step threw. */
public final class Background implements AutoCloseable {
    private final AtomicLong steps = new AtomicLong();
    private final CompletableFuture<Void> loop;
    private volatile boolean stopping;

    public Background(Runnable step) {
        loop = CompletableFuture.runAsync(
                () -> {
                    while (!stopping) {
                        step.run();
                        steps.incrementAndGet();
                    }
                },
                task -> new Thread(task, "background").start());
    }

    /** How many steps are done. Throws if one failed. */
    public long steps() {
        if (loop.isDone()) {
            throw new IllegalStateException(
                    "A background step failed",
                    loop.handle((none, failure) -> failure).join());
        }
        return steps.get();
    }

    @Override
    public void close() {
        stopping = true;
        loop.join();
    }
}
