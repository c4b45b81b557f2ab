package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Frames and numbers outgoing packets, and gathers them into chunks so that a large result takes few writes. Payloads
 * are written in place between {@link #begin} and {@link #end}. For one thread at a time.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_packets.html">Packets</a>
 */
public final class PacketWriter {
    private static final int CHUNK_BYTES = 60 * 1024;
    private static final int FIRST_CAPACITY = 1024;
    private static final int CHUNK_CAPACITY = 64 * 1024;

    private final ByteBufAllocator allocator;
    private final Consumer<ByteBuf> sink;
    private @Nullable ByteBuf chunk;
    private int nextCapacity = FIRST_CAPACITY;
    private int packetStart = -1;
    private int sequence;

    /** The sink takes ownership of each chunk, and may block. */
    public PacketWriter(ByteBufAllocator allocator, Consumer<ByteBuf> sink) {
        this.allocator = allocator;
        this.sink = sink;
    }

    /** Numbers the following packets as the answer to this one. */
    public void answer(Packet request) {
        sequence = request.sequence() + 1;
    }

    /** Starts a packet, dropping one that was begun and never ended. */
    public ByteBuf begin() {
        ByteBuf buffer = chunk;
        if (buffer == null) {
            buffer = chunk = allocator.heapBuffer(nextCapacity);
        }
        dropUnfinished(buffer);
        packetStart = buffer.writerIndex();
        return buffer.writeIntLE(0);
    }

    /** Ends the packet whose buffer {@link #begin} returned. */
    public void end(ByteBuf buffer) {
        int start = packetStart;
        packetStart = -1;
        int length = buffer.writerIndex() - start - Packet.HEADER_BYTES;
        if (length >= Packet.MAX_FRAME) {
            sendInFrames(buffer, start, length);
            return;
        }
        buffer.setIntLE(start, length | sequence++ << 24);
        if (buffer.writerIndex() >= CHUNK_BYTES) {
            flush();
            nextCapacity = CHUNK_CAPACITY;
        }
    }

    public void write(Message message) {
        ByteBuf buffer = begin();
        message.writeTo(buffer);
        end(buffer);
    }

    public void flush() {
        ByteBuf buffer = chunk;
        chunk = null;
        nextCapacity = FIRST_CAPACITY;
        if (buffer != null) {
            dropUnfinished(buffer);
            sink.accept(buffer);
        }
    }

    private void dropUnfinished(ByteBuf buffer) {
        if (packetStart >= 0) {
            buffer.writerIndex(packetStart);
            packetStart = -1;
        }
    }

    private void sendInFrames(ByteBuf buffer, int start, int length) {
        chunk = null;
        try {
            sink.accept(buffer.readRetainedSlice(start));
            buffer.skipBytes(Packet.HEADER_BYTES);
            for (int left = length; left >= 0; left -= Packet.MAX_FRAME) {
                int frame = Math.min(left, Packet.MAX_FRAME);
                sink.accept(allocator.heapBuffer(Packet.HEADER_BYTES).writeIntLE(frame | sequence++ << 24));
                sink.accept(buffer.readRetainedSlice(frame));
            }
        } finally {
            buffer.release();
        }
    }
}
