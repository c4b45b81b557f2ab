package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;

/** Something that can be the payload of a packet. */
@FunctionalInterface
public interface Message {
    void writeTo(ByteBuf out);
}
