package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.types.ColumnBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Presents batches as an Arrow stream. The columns already have Arrow's layout, so each is one copy off the heap. */
public final class BatchReader extends ArrowReader {
    private final Supplier<@Nullable RowBatch> further;
    private RowBatch batch;
    private boolean delivered;
    private boolean ended;
    private volatile @Nullable Throwable failure;

    /** DuckDB's threads take turns to ask for {@code further} batches, until null. One batch may come again with other rows. */
    public BatchReader(BufferAllocator allocator, RowBatch first, Supplier<@Nullable RowBatch> further) {
        super(allocator);
        this.batch = first;
        this.further = further;
    }

    /** Throws what ended the stream early. On its way through DuckDB it would have lost its type. */
    public void rethrow() {
        if (failure instanceof RuntimeException exception) {
            throw exception;
        } else if (failure instanceof Error error) {
            throw error;
        }
    }

    private boolean advance() {
        try {
            RowBatch next = delivered ? further.get() : batch;
            batch = next == null ? batch : next;
            return next != null;
        } catch (RuntimeException | Error e) {
            failure = e;
            return false;
        }
    }

    @Override
    public synchronized boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        ended = ended || !advance();
        if (ended) {
            return false;
        }
        delivered = true;
        List<ArrowFieldNode> nodes = new ArrayList<>();
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            for (int i = 0; i < batch.fields().size(); i++) {
                ColumnBuffer column = batch.column(i);
                nodes.add(new ArrowFieldNode(batch.rows(), column.nullCount()));
                buffers.add(validity(column));
                if (batch.fields().get(i).getType() instanceof ArrowType.List) {
                    buffers.add(copy(floatOffsets(column)));
                    nodes.add(new ArrowFieldNode(column.size() / Float.BYTES, 0));
                    buffers.add(allocator.getEmpty());
                } else if (column.width() == ColumnBuffer.VARIABLE) {
                    buffers.add(copy(column.offsets()));
                }
                buffers.add(copy(column));
            }
            loadRecordBatch(new ArrowRecordBatch(batch.rows(), nodes, buffers));
        } finally {
            buffers.forEach(ArrowBuf::close);
        }
        return true;
    }

    private ArrowBuf validity(ColumnBuffer column) {
        int words = (batch.rows() + Long.SIZE - 1) / Long.SIZE;
        ArrowBuf bits = allocator.buffer((long) words * Long.BYTES);
        for (int word = 0; word < words; word++) {
            bits.writeLong(column.validityWord(word));
        }
        return bits;
    }

    private static ByteSink floatOffsets(ColumnBuffer column) {
        ByteSink elements = new ByteSink();
        ByteReader bytes =
                new ByteReader(column.offsets().array(), 0, column.offsets().size());
        while (bytes.remaining() > 0) {
            elements.putInteger(bytes.i32() / Float.BYTES, Integer.BYTES);
        }
        return elements;
    }

    private ArrowBuf copy(ByteSink bytes) {
        ArrowBuf buffer = allocator.buffer(Math.max(1, bytes.size()));
        buffer.writeBytes(bytes.array(), 0, bytes.size());
        return buffer;
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
        return new Schema(batch.fields());
    }
}
