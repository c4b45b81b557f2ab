package dev.sideduck.proxy.query.execution;

import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Where a result's rows come from: DuckDB or the cache. */
public interface Batches extends AutoCloseable {
    Schema schema();

    /** Null unless the rows are few, and kept for other readers. */
    default @Nullable Rendering rendering() {
        return null;
    }

    /** The next rows, which the caller closes; null at the end. */
    @Nullable
    ArrowRecordBatch next();

    default void keepAlive() {}

    @Override
    default void close() {}
}
