package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;

/** Starts the answer to COM_STMT_PREPARE. The definitions of the parameters and the columns follow. */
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
