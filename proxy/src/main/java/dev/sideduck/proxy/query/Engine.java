package dev.sideduck.proxy.query;

import org.apache.arrow.memory.BufferAllocator;

/** What every {@link Execution} shares. */
record Engine(Readers readers, Turns turns, Watchdog watchdog, BufferAllocator allocator, QueryLimits limits) {}
