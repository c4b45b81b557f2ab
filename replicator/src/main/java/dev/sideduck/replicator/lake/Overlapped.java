package dev.sideduck.replicator.lake;

import dev.sideduck.replicator.lake.files.TableRevision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Does one step for many tables, several at a time, as each spends most of it waiting for the network. */
final class Overlapped {
    private static final int THREADS = 8;

    interface Step<T> {
        void run(T item) throws IOException;
    }

    private Overlapped() {}

    /** Returns the failures. Once each thread has met one in a row, the lake counts as down, and the rest fail untried. */
    static <T> Map<T, Exception> run(List<T> items, Step<T> step) {
        Map<T, Exception> failures = new ConcurrentHashMap<>();
        AtomicInteger inARow = new AtomicInteger();
        AtomicReference<@Nullable Exception> outage = new AtomicReference<>();
        List<Callable<Boolean>> tasks = new ArrayList<>();
        for (T item : items) {
            tasks.add(() -> {
                Exception failure = outage.get();
                if (failure == null) {
                    failure = attempt(step, item);
                }
                if (failure == null || concernsOneTable(failure)) {
                    inARow.set(0);
                } else if (inARow.incrementAndGet() >= THREADS) {
                    outage.set(failure);
                }
                return failure == null || failures.put(item, failure) == null;
            });
        }
        runAll(tasks);
        return failures;
    }

    private static <T> @Nullable Exception attempt(Step<T> step, T item) {
        try {
            step.run(item);
            return null;
        } catch (IOException | RuntimeException e) {
            return e;
        }
    }

    private static boolean concernsOneTable(Exception failure) {
        return failure instanceof TableClaims.RefusedException
                || failure instanceof TableRevision.MiscountException
                || failure instanceof CommitFailedException;
    }

    static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    private static void runAll(List<Callable<Boolean>> tasks) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS, daemons("sideduck-lake-io"));
        try {
            for (Future<Boolean> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the sidecar is stopping", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } finally {
            threads.shutdownNow();
        }
    }
}
