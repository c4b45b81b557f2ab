package dev.sideduck.proxy.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.execution.Batches;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.proxy.query.execution.Rendering;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.sql.OutputColumn;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.jspecify.annotations.Nullable;

/** An answer, pulled batch by batch by one thread at a time. It must be closed. */
public final class QueryResult implements AutoCloseable {
    private final Head head;
    private final Batches batches;
    private final BufferAllocator allocator;
    private final Consumer<@Nullable ErrorCode> onClose;
    private @Nullable VectorSchemaRoot batch;
    private @Nullable ErrorCode outcome = ErrorCode.INTERRUPTED;
    private boolean closed;
    private long rowCount;
    private @Nullable EndListener endListener;

    /** Hears once that the rows have run out, have failed, or were closed unread. */
    public interface EndListener {
        void ended(long rows, @Nullable QueryException failure);
    }

    record Head(Plan plan, double lagSeconds, String position, boolean cached) {}

    QueryResult(Head head, Batches batches, BufferAllocator allocator, Consumer<@Nullable ErrorCode> onClose) {
        this.head = head;
        this.batches = batches;
        this.allocator = allocator;
        this.onClose = onClose;
    }

    public void onEnd(EndListener listener) {
        endListener = listener;
    }

    private void end(@Nullable QueryException failure) {
        outcome = failure == null ? null : failure.code();
        EndListener listener = endListener;
        endListener = null;
        if (listener != null) {
            listener.ended(rowCount, failure);
        }
    }

    public List<OutputColumn> columns() {
        return head.plan().columns();
    }

    /** What DuckDB ran, with the tables that it read. */
    public Plan plan() {
        return head.plan();
    }

    public double lagSeconds() {
        return head.lagSeconds();
    }

    public String position() {
        return head.position();
    }

    public boolean cached() {
        return head.cached();
    }

    /** The current rows. The root and its vectors stay the same objects; {@link #next} refills them. */
    public VectorSchemaRoot batch() {
        if (batch == null) {
            batch = VectorSchemaRoot.create(batches.schema(), allocator);
        }
        return batch;
    }

    /**
     * For a small cached result, what {@code render} makes of all its rows, which later readers with an equal
     * {@code style} get ready-made. For any other result null, and nothing is read.
     */
    public @Nullable List<byte[]> rendered(Object style, Supplier<List<byte[]>> render) {
        Rendering rendering = batches.rendering();
        if (rendering == null) {
            return null;
        }
        List<byte[]> parts = rendering.get(style, render);
        rowCount = rendering.rows();
        end(null);
        return parts;
    }

    /**
     * Loads the next rows, and is false at the end. It may block, unless the result is {@link #cached}. It throws a
     * {@link QueryException} if the query fails or was cancelled, so a result that ends without one is whole.
     */
    public boolean next() {
        try (ArrowRecordBatch rows = batches.next()) {
            if (rows == null) {
                end(null);
                return false;
            }
            rowCount += rows.getLength();
            new VectorLoader(batch()).load(rows);
            return true;
        } catch (RuntimeException e) {
            QueryException failure = Failures.of(e);
            end(failure);
            throw failure;
        }
    }

    /** Says that the client is still reading, though it has not finished the current batch. */
    public void keepAlive() {
        batches.keepAlive();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (endListener != null) {
                end(new QueryException(ErrorCode.INTERRUPTED, "The result was not read to its end"));
            }
            if (batch != null) {
                batch.close();
            }
            batches.close();
            onClose.accept(outcome);
        }
    }
}
