package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;

/**
 * An ERR packet. The message is in the client's character set.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_err_packet.html">ERR_Packet</a>
 */
@SuppressWarnings("ArrayRecordComponent")
public record Failure(int number, String sqlState, byte[] message) implements Message {
    public static final int HEADER = 0xFF;
    private static final int STATE_LENGTH = 5;

    public static Failure read(ByteBuf in) {
        int number = in.skipBytes(1).readUnsignedShortLE();
        String sqlState = Wire.utf8(Wire.readBytes(in.skipBytes(1), STATE_LENGTH));
        return new Failure(number, sqlState, Wire.readRest(in));
    }

    @Override
    public void writeTo(ByteBuf out) {
        out.writeByte(HEADER).writeShortLE(number).writeByte('#');
        out.writeCharSequence(sqlState, StandardCharsets.US_ASCII);
        out.writeBytes(message);
    }

    /** The form that takes the place of a greeting, when the two sides have not yet agreed on SQLSTATEs. */
    public Message beforeGreeting() {
        return out -> out.writeByte(HEADER).writeShortLE(number).writeBytes(message);
    }
}
