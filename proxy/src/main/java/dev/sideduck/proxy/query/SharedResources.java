package dev.sideduck.proxy.query;

import dev.sideduck.replicator.WriterPriority;
import org.apache.arrow.memory.BufferAllocator;

/** What every {@link Execution} shares. */
record SharedResources(
        Readers readers,
        ExecutionSlots slots,
        Watchdog watchdog,
        BufferAllocator allocator,
        MemoryGuard guard,
        WriterPriority writerPriority,
        QueryLimits limits) {}
