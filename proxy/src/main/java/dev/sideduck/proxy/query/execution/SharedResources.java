package dev.sideduck.proxy.query.execution;

import dev.sideduck.proxy.query.request.QueryLimits;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.service.Replica;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** What every {@link Execution} shares. */
public record SharedResources(
        Readers readers,
        ExecutionSlots slots,
        Watchdog watchdog,
        BufferAllocator allocator,
        MemoryGuard guard,
        WriterPriority writerPriority,
        QueryLimits limits) {
    public static SharedResources open(Replica replica, QueryLimits limits) {
        return new SharedResources(
                new Readers(replica, 2 * limits.concurrency()),
                new ExecutionSlots(limits.concurrency(), limits.queue()),
                new Watchdog(),
                new RootAllocator(),
                new MemoryGuard(replica.memory()),
                replica.writerPriority(),
                limits);
    }

    public void cancelAll() {
        for (Watchdog.Watched item : watchdog.watched()) {
            if (item instanceof Execution execution) {
                execution.cancellation().cancel(Failures.shuttingDown());
            }
        }
    }

    /** Cancels what is running, and lets go of every snapshot that is not in use. */
    public void close() {
        cancelAll();
        long afterEveryLimit = System.nanoTime() + limits.timeout().toNanos() + 1;
        watchdog.watched().forEach(item -> item.inspect(afterEveryLimit));
        watchdog.close();
        guard.close();
        readers.close();
    }
}
