package dev.sideduck.replicator;

import dev.sideduck.replicator.lake.catalog.LakeSettings;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The replicator's settings.
 *
 * @param rules the first match decides; with no rules, every table is replicated
 * @param duckDbMemoryBytes DuckDB's memory limit, shared by queries and the writer
 * @param bufferBytes heap for events and batches on their way to DuckDB
 * @param lake null unless the tables are also published to one
 */
public record ReplicatorConfig(
        SourceConfig source,
        Path dataDirectory,
        List<TableRule> rules,
        long duckDbMemoryBytes,
        long bufferBytes,
        DriftPolicy drift,
        RowExpressions expressions,
        @Nullable LakeSettings lake) {
    private static final long BYTES_PER_THREAD = 128L << 20;
    private static final long MOST_BATCH_BYTES = 128L << 20;
    private static final long MOST_PENDING_BYTES = 32L << 20;

    /** Without a lake. */
    public ReplicatorConfig(
            SourceConfig source,
            Path dataDirectory,
            List<TableRule> rules,
            long duckDbMemoryBytes,
            long bufferBytes,
            DriftPolicy drift,
            RowExpressions expressions) {
        this(source, dataDirectory, rules, duckDbMemoryBytes, bufferBytes, drift, expressions, null);
    }

    /** With the default drift policy, and no expressions. */
    public ReplicatorConfig(
            SourceConfig source, Path dataDirectory, List<TableRule> rules, long duckDbMemoryBytes, long bufferBytes) {
        this(source, dataDirectory, rules, duckDbMemoryBytes, bufferBytes, DriftPolicy.ADD, RowExpressions.NONE);
    }

    /** A table with a larger row is stopped. */
    public long mostRowBytes() {
        return bufferBytes / 2;
    }

    /** Each of DuckDB's threads needs memory of its own, and a pod may see all the cores of a large node. */
    public static int threadsFor(long memoryBytes) {
        return (int) Math.min(Runtime.getRuntime().availableProcessors(), Math.max(2, memoryBytes / BYTES_PER_THREAD));
    }

    /** How much of the binlog one commit takes at most. */
    public long batchBytes() {
        return Math.min(MOST_BATCH_BYTES, bufferBytes / 4);
    }

    /** How much of the buffer the changes may take that are committed and not yet applied. */
    public long mostPendingBytes() {
        return Math.min(MOST_PENDING_BYTES, bufferBytes / 6);
    }
}
