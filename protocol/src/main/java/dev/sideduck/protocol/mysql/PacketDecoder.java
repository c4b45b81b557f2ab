package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.TooLongFrameException;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Cuts a byte stream into {@link Packet}s. After bad input it discards everything, and the channel must be closed.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_packets.html">Packets</a>
 */
public final class PacketDecoder extends ByteToMessageDecoder {
    private final IntConsumer onLength;
    private volatile int maxPayload;
    private boolean failed;

    /** {@code onLength} hears how long a packet that is still arriving is so far, and throws to refuse it. */
    public PacketDecoder(int maxPayload, IntConsumer onLength) {
        this.onLength = onLength;
        this.maxPayload = maxPayload;
    }

    /** Changes the limit, which should be small until the peer has logged in. */
    public void maxPayload(int bytes) {
        maxPayload = bytes;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (failed) {
            in.skipBytes(in.readableBytes());
            return;
        }
        // Whatever throws ends the stream.
        failed = true;
        int length = completePayloadLength(in);
        failed = false;
        if (length < 0) {
            return;
        }
        byte[] payload = new byte[length];
        int filled = 0;
        int frame;
        int sequence;
        do {
            frame = in.readUnsignedMediumLE();
            sequence = in.readUnsignedByte();
            in.readBytes(payload, filled, frame);
            filled += frame;
        } while (frame == Packet.MAX_FRAME);
        out.add(new Packet(sequence, payload));
    }

    /** Walks the frame headers; -1 until the last frame has arrived. */
    private int completePayloadLength(ByteBuf in) {
        long length = 0;
        int expected = -1;
        for (int at = in.readerIndex(); in.writerIndex() - at >= Packet.HEADER_BYTES; ) {
            int frame = in.getUnsignedMediumLE(at);
            int sequence = in.getUnsignedByte(at + 3);
            length += frame;
            if (length > maxPayload) {
                throw new TooLongFrameException("a packet is longer than the limit of " + maxPayload + " bytes");
            }
            if (expected >= 0 && sequence != expected) {
                throw new MalformedPacketException("frame " + sequence + " came in place of frame " + expected);
            }
            at += Packet.HEADER_BYTES + frame;
            if (at > in.writerIndex()) {
                onLength.accept((int) length);
            }
            if (frame < Packet.MAX_FRAME) {
                return at <= in.writerIndex() ? (int) length : -1;
            }
            expected = (sequence + 1) & 0xFF;
        }
        return -1;
    }
}
