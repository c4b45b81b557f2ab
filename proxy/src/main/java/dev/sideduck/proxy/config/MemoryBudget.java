package dev.sideduck.proxy.config;

import com.sun.management.OperatingSystemMXBean;
import dev.sideduck.replicator.ReplicatorConfig;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The process's memory, and the share of each part. What the shares leave is slack for allocators and stacks. */
public record MemoryBudget(long total) {
    public static final long LEAST = 384L << 20;

    /** Classes, compiled code and DuckDB's library. */
    private static final long FIXED = 192L << 20;

    private static final List<String> CGROUP_LIMITS =
            List.of("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes");

    /** Nine tenths of the container's limit, or half of a machine that may be shared. */
    static MemoryBudget detect() {
        long visible = ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        boolean contained = CGROUP_LIMITS.stream().anyMatch(file -> holds(Path.of(file), visible));
        return new MemoryBudget(Math.max(LEAST, contained ? visible / 10 * 9 : visible / 2));
    }

    /** The JVM reports the container's limit, where there is one, as the machine's memory. */
    private static boolean holds(Path limit, long bytes) {
        try {
            return Files.readString(limit).strip().equals(Long.toString(bytes));
        } catch (IOException noSuchLimit) {
            return false;
        }
    }

    private long percent(int share) {
        return (total - FIXED) / 100 * share;
    }

    public long heap() {
        return Math.min(percent(25), Runtime.getRuntime().maxMemory());
    }

    public long duckDb() {
        return percent(44);
    }

    /** Of the heap: binlog events and batches. As much again is held in Arrow while a batch is written. */
    public long replicationBuffers() {
        return Math.min(heap() / 4, 256L << 20);
    }

    /** Of the heap. */
    public long caches() {
        return Math.min(heap() / 8, 256L << 20);
    }

    /** Of the heap: the statements, parameters and variables that clients send. */
    public long clients() {
        return heap() / 2;
    }

    /** Arrow batches on their way to clients. */
    public long results() {
        return percent(12);
    }

    /** Strings that query expressions build, which DuckDB does not count. */
    public long expressions() {
        return percent(13);
    }

    /** How many threads may work side by side: the cores, unless the budget has no room for so many. */
    public int threads() {
        return ReplicatorConfig.threadsFor(duckDb());
    }
}
