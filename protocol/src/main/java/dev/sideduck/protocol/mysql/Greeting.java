package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;

/**
 * The server's first packet.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_connection_phase_packets_protocol_handshake_v10.html">HandshakeV10</a>
 */
public record Greeting(
        String version, int connectionId, Challenge challenge, int capabilities, int collation, int status)
        implements Message {
    private static final int PROTOCOL_VERSION = 10;
    private static final int FIRST_PART = 8;

    @Override
    public void writeTo(ByteBuf out) {
        byte[] nonce = challenge.nonce();
        out.writeByte(PROTOCOL_VERSION);
        Wire.writeTerminated(out, version);
        out.writeIntLE(connectionId).writeBytes(nonce, 0, FIRST_PART).writeByte(0);
        out.writeShortLE(capabilities).writeByte(collation).writeShortLE(status);
        out.writeShortLE(capabilities >>> 16).writeByte(nonce.length + 1).writeZero(10);
        out.writeBytes(nonce, FIRST_PART, nonce.length - FIRST_PART).writeByte(0);
        Wire.writeTerminated(out, Challenge.Method.CACHING_SHA2.plugin());
    }
}
