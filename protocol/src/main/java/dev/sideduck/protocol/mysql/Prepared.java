package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;

/**
 * Starts the answer to COM_STMT_PREPARE. The definitions of the parameters and the columns follow.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_com_stmt_prepare.html">COM_STMT_PREPARE</a>
 */
public record Prepared(int statement, int columns, int parameters, int warnings) implements Message {
    public static Prepared read(ByteBuf in) {
        return new Prepared(
                in.skipBytes(1).readIntLE(),
                in.readUnsignedShortLE(),
                in.readUnsignedShortLE(),
                in.skipBytes(1).readUnsignedShortLE());
    }

    @Override
    public void writeTo(ByteBuf out) {
        out.writeByte(Ok.HEADER).writeIntLE(statement).writeShortLE(columns).writeShortLE(parameters);
        out.writeByte(0).writeShortLE(warnings);
    }
}
