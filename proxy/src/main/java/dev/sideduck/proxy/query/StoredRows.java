package dev.sideduck.proxy.query;

import dev.sideduck.proxy.query.execution.Batches;
import dev.sideduck.proxy.query.execution.Rendering;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A whole result on the heap, where its size is exact and its readers need no reference counts. */
final class StoredRows {
    private static final int RENDERED_BYTES = 16 << 10;

    /** Text takes more room than columns do. */
    private static final int RENDERED_GROWTH = 8;

    private final Schema schema;
    private final List<Batch> batches = new ArrayList<>();
    private final long bytes;
    private final @Nullable Rendering rendering;

    private static final class Batch {
        private final int rows;
        private final List<ArrowFieldNode> nodes;
        private final List<ArrowBuffer> layout;
        private final byte[] body;

        Batch(ArrowRecordBatch batch) {
            rows = batch.getLength();
            nodes = batch.getNodes();
            layout = batch.getBuffersLayout();
            body = new byte[Math.toIntExact(batch.computeBodyLength())];
            for (int i = 0; i < layout.size(); i++) {
                ArrowBuffer place = layout.get(i);
                batch.getBuffers().get(i).getBytes(0, body, (int) place.getOffset(), (int) place.getSize());
            }
        }

        ArrowRecordBatch load(BufferAllocator allocator) {
            try (ArrowBuf memory = allocator.buffer(body.length)) {
                memory.setBytes(0, body);
                List<ArrowBuf> buffers = new ArrayList<>(layout.size());
                for (ArrowBuffer place : layout) {
                    buffers.add(memory.slice(place.getOffset(), place.getSize()));
                }
                return new ArrowRecordBatch(rows, nodes, buffers);
            }
        }
    }

    StoredRows(Schema schema, Collection<ArrowRecordBatch> rows) {
        this.schema = schema;
        rows.forEach(batch -> batches.add(new Batch(batch)));
        bytes = 512L * schema.getFields().size()
                + batches.stream()
                        .mapToLong(batch -> batch.body.length + 64L * batch.layout.size())
                        .sum();
        rendering = bytes <= RENDERED_BYTES
                ? new Rendering(
                        (RENDERED_GROWTH - 1) * bytes,
                        batches.stream().mapToInt(batch -> batch.rows).sum())
                : null;
    }

    /** Roughly the heap that the rows hold, in bytes. */
    long weight() {
        return rendering == null ? bytes : RENDERED_GROWTH * bytes;
    }

    Batches read(BufferAllocator allocator) {
        Iterator<Batch> remaining = batches.iterator();
        return new Batches() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public @Nullable Rendering rendering() {
                return rendering;
            }

            @Override
            public @Nullable ArrowRecordBatch next() {
                return remaining.hasNext() ? remaining.next().load(allocator) : null;
            }
        };
    }
}
