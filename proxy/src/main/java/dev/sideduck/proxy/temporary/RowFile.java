package dev.sideduck.proxy.temporary;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.slf4j.LoggerFactory;

/**
 * Rows in <a href="https://arrow.apache.org/docs/format/Columnar.html#ipc-streaming-format">Arrow's stream format</a>.
 * The file only grows, so any of its earlier lengths stands for the rows that it had then. One thread at a time appends.
 */
final class RowFile implements AutoCloseable {
    private final TemporarySpace space;
    private final FileChannel channel;
    private long counted;

    RowFile(TemporarySpace space) throws IOException {
        this.space = space;
        this.channel = space.open();
    }

    /** Writes over all that follows {@code offset}, and returns the new length. */
    long append(long offset, VectorSchemaRoot rows) throws IOException {
        WriteChannel out = new WriteChannel(channel.position(offset));
        if (offset == 0) {
            MessageSerializer.serialize(out, rows.getSchema());
        }
        try (ArrowRecordBatch batch = new VectorUnloader(rows).getRecordBatch()) {
            MessageSerializer.serialize(out, batch);
        }
        long length = channel.position();
        long more = Math.max(0, length - counted);
        counted += more;
        space.grew(more);
        return length;
    }

    ArrowReader read(long length) {
        return new ArrowStreamReader(new Prefix(length), space.allocator());
    }

    BufferAllocator allocator() {
        return space.allocator();
    }

    /** The start of the file, with a position of its own. */
    private final class Prefix implements ReadableByteChannel {
        private final long length;
        private long position;

        Prefix(long length) {
            this.length = length;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            if (position == length) {
                return -1;
            }
            int count = channel.read(into.slice().limit((int) Math.min(into.remaining(), length - position)), position);
            position += count;
            into.position(into.position() + count);
            return count;
        }

        @Override
        public boolean isOpen() {
            return channel.isOpen();
        }

        @Override
        public void close() {}
    }

    @Override
    public void close() {
        space.closed(counted);
        try {
            channel.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(RowFile.class).debug("A temporary table's file could not be closed", e);
        }
    }
}
