package dev.sideduck.protocol.mysql;

import static dev.sideduck.protocol.mysql.Capability.has;

import io.netty.buffer.ByteBuf;

/**
 * A client's answer to the {@link Greeting}, or its request to change user. Names are in the client's character set.
 *
 * @param database empty for none
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_connection_phase_packets_protocol_handshake_response.html">HandshakeResponse</a>
 */
@SuppressWarnings("ArrayRecordComponent")
public record Login(int capabilities, int collation, byte[] user, byte[] proof, byte[] database, String plugin) {
    private static final int FIXED_BYTES = 32;

    /** Whether the client asks to start TLS, after which it sends its real answer. */
    public static boolean requestsTls(Packet packet) {
        return packet.payload().length == FIXED_BYTES && has(packet.parse(ByteBuf::readIntLE), Capability.SSL);
    }

    public static Login read(ByteBuf in) {
        int capabilities = in.readIntLE() & Capability.SERVED;
        if (!has(capabilities, Capability.PROTOCOL_41)) {
            throw new MalformedPacketException("the client speaks a protocol older than that of MySQL 4.1");
        }
        int collation = in.skipBytes(Integer.BYTES).readUnsignedByte();
        byte[] user = Wire.readTerminated(in.skipBytes(23));
        byte[] proof = has(capabilities, Capability.PLUGIN_AUTH_LENENC_DATA)
                ? Wire.readSized(in)
                : Wire.readBytes(in, in.readUnsignedByte());
        byte[] database = has(capabilities, Capability.CONNECT_WITH_DB) ? Wire.readTerminated(in) : new byte[0];
        return new Login(capabilities, collation, user, proof, database, plugin(in, capabilities));
    }

    /** Reads the body of a COM_CHANGE_USER on the connection that this log-in opened. */
    Login readChange(ByteBuf in) {
        byte[] newUser = Wire.readTerminated(in);
        byte[] newProof = Wire.readBytes(in, in.readUnsignedByte());
        byte[] newDatabase = Wire.readTerminated(in);
        int newCollation = in.isReadable() ? in.readUnsignedShortLE() : collation;
        return new Login(capabilities, newCollation, newUser, newProof, newDatabase, plugin(in, capabilities));
    }

    private static String plugin(ByteBuf in, int capabilities) {
        return has(capabilities, Capability.PLUGIN_AUTH) && in.isReadable()
                ? Wire.utf8(Wire.readTerminated(in))
                : Challenge.Method.NATIVE.plugin();
    }
}
