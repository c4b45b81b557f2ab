package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.function.Function;

/** One message, put together from as many frames as it took. */
public final class Packet {
    /** A frame of this size says that another follows. */
    public static final int MAX_FRAME = 0xFF_FFFF;

    public static final int HEADER_BYTES = 4;

    private final int sequence;
    private final byte[] payload;

    public Packet(int sequence, byte[] payload) {
        this.sequence = sequence;
        this.payload = payload;
    }

    /** The sequence number of the last frame. */
    public int sequence() {
        return sequence;
    }

    public byte[] payload() {
        return payload;
    }

    /** Runs a parser over the payload; one that reads past the end finds the packet malformed. */
    public <T> T parse(Function<ByteBuf, T> parser) {
        return Wire.parse(Unpooled.wrappedBuffer(payload), parser);
    }
}
