package dev.sideduck.protocol.mysql;

import io.netty.handler.codec.DecoderException;

/** The peer broke the protocol, so nothing more that it sends can be understood. */
public class MalformedPacketException extends DecoderException {
    private static final long serialVersionUID = 1;

    public MalformedPacketException(String message) {
        super(message);
    }
}
