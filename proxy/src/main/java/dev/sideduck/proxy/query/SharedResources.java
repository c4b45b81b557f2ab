package dev.sideduck.proxy.query;

import dev.sideduck.replicator.RightOfWay;
import org.apache.arrow.memory.BufferAllocator;

/** What every {@link Execution} shares. */
record SharedResources(
        Readers readers,
        Turns turns,
        Watchdog watchdog,
        BufferAllocator allocator,
        MemoryGuard guard,
        RightOfWay rightOfWay,
        QueryLimits limits) {}
