package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;

/**
 * The protocol's basic encodings.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_data_types.html">Basic data types</a>
 */
public final class Wire {
    /** Stands for NULL in a text row. */
    public static final int NULL_VALUE = 0xFB;

    /** The largest length that takes one byte. */
    public static final int MAX_SHORT_LENGTH = 250;

    private Wire() {}

    public static void writeLength(ByteBuf out, long value) {
        if (value >= 0 && value <= MAX_SHORT_LENGTH) {
            out.writeByte((int) value);
        } else if (value >>> 16 == 0) {
            out.writeByte(0xFC).writeShortLE((int) value);
        } else if (value >>> 24 == 0) {
            out.writeByte(0xFD).writeMediumLE((int) value);
        } else {
            out.writeByte(0xFE).writeLongLE(value);
        }
    }

    public static long readLength(ByteBuf in) {
        int first = in.readUnsignedByte();
        return switch (first) {
            case 0xFC -> in.readUnsignedShortLE();
            case 0xFD -> in.readUnsignedMediumLE();
            case 0xFE -> in.readLongLE();
            case 0xFB, 0xFF -> throw new MalformedPacketException("a length cannot start with byte " + first);
            default -> first;
        };
    }

    public static void writeSized(ByteBuf out, byte[] bytes) {
        writeLength(out, bytes.length);
        out.writeBytes(bytes);
    }

    public static byte[] readSized(ByteBuf in) {
        return readBytes(in, readLength(in));
    }

    /** Checks the length before it allocates, since the peer chose it. */
    public static byte[] readBytes(ByteBuf in, long length) {
        if (length < 0 || length > in.readableBytes()) {
            throw new MalformedPacketException("a value of " + length + " bytes runs past the end of its packet");
        }
        byte[] bytes = new byte[(int) length];
        in.readBytes(bytes);
        return bytes;
    }

    public static byte[] readRest(ByteBuf in) {
        return readBytes(in, in.readableBytes());
    }

    /** Reads up to a zero byte, or to the end. */
    public static byte[] readTerminated(ByteBuf in) {
        int length = in.bytesBefore((byte) 0);
        if (length < 0) {
            return readRest(in);
        }
        byte[] bytes = readBytes(in, length);
        in.skipBytes(1);
        return bytes;
    }

    static void writeTerminated(ByteBuf out, String text) {
        out.writeCharSequence(text, StandardCharsets.UTF_8);
        out.writeByte(0);
    }

    static String utf8(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    static <T> T parse(ByteBuf in, Function<ByteBuf, T> parser) {
        try {
            return parser.apply(in);
        } catch (IndexOutOfBoundsException e) {
            throw new MalformedPacketException("a packet ends too soon");
        }
    }
}
