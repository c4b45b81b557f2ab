package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.QueryException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Gives a query's work a slot in DuckDB, starts it again after a shortage of memory, and does not wait for it once it is cancelled. */
public record Scheduler(ExecutionSlots slots, Workers workers) {
    private static final int MOST_RESTARTS = 6;
    private static final int MOST_SLOW_RESTARTS = 2;
    // A query that ran longer than this before memory ran out is taken to be the one that filled it.
    private static final long QUICK_FAILURE_NANOS = 100_000_000;
    private static final long CHECK_MILLIS = 100;
    private static final int CHECKS_BEFORE_LEAVING = 3;

    /** One query that fills DuckDB's memory can make others fail or be suspended. Those start again. */
    public <T> T run(Execution execution, Supplier<T> work) {
        for (int failures = 0; ; failures++) {
            long start = System.nanoTime();
            try {
                return inSlot(execution, work);
            } catch (QueryException e) {
                boolean suspended = execution.cancellation().resume();
                boolean again = System.nanoTime() - start < QUICK_FAILURE_NANOS
                        ? (suspended || Failures.mayPass(e)) && failures < MOST_RESTARTS
                        : (suspended || Failures.hasPassed(e)) && failures < MOST_SLOW_RESTARTS;
                if (!again) {
                    throw e;
                }
                execution.reset();
                execution
                        .cancellation()
                        .sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(20L << failures)));
            }
        }
    }

    /**
     * Like {@link #run}, but on another thread. DuckDB looks for an interrupt only between the passes of its optimizer
     * and between chunks of rows, and the client of a cancelled query is not to wait for that. The work that is left
     * behind keeps its slot, and closes the execution when it ends.
     */
    public <T> T runAside(Execution execution, Supplier<T> work) {
        CompletableFuture<T> outcome = CompletableFuture.supplyAsync(() -> run(execution, work), workers);
        for (int checks = 0;
                checks < CHECKS_BEFORE_LEAVING;
                checks += execution.cancellation().isFinal() ? 1 : 0) {
            try {
                return outcome.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                throw Failures.of(Objects.requireNonNullElse(e.getCause(), e));
            } catch (InterruptedException e) {
                execution.cancellation().cancel(Failures.shuttingDown());
            } catch (TimeoutException stillRunning) {
                // Look at the cancellation, and wait again.
            }
        }
        execution.closeAfter(outcome);
        throw Objects.requireNonNull(execution.cancellation().reason());
    }

    private <T> T inSlot(Execution execution, Supplier<T> work) {
        execution.takeSlot();
        try {
            execution.awaitWriter();
            return work.get();
        } catch (RuntimeException | StackOverflowError e) {
            throw Failures.of(e);
        } finally {
            slots.release();
        }
    }
}
