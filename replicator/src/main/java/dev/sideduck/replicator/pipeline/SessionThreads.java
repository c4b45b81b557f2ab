package dev.sideduck.replicator.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A session's helper threads. The first to fail ends the session; the failures of the others as they stop are ignored. */
final class SessionThreads {
    /** Runs until it fails. */
    interface Task {
        void run() throws Exception;
    }

    private final List<Thread> threads = new ArrayList<>();
    // These three are guarded by this.
    private Runnable onEnd = () -> {};
    private boolean ended;
    private @Nullable Throwable failure;

    synchronized void onEnd(Runnable action) {
        onEnd = action;
        if (ended) {
            action.run();
        }
    }

    void start(String name, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (Exception | OutOfMemoryError | StackOverflowError e) {
                        end(e instanceof ExecutionException ? e.getCause() : e);
                    }
                },
                name);
        threads.add(thread);
        thread.start();
    }

    synchronized void end(@Nullable Throwable cause) {
        if (!ended) {
            ended = true;
            failure = cause;
            onEnd.run();
        }
    }

    /** Interrupts the threads and waits for them. */
    void stop() throws InterruptedException {
        end(null);
        threads.forEach(Thread::interrupt);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    synchronized void rethrow() throws ExecutionException {
        if (failure != null) {
            throw new ExecutionException(failure);
        }
    }
}
