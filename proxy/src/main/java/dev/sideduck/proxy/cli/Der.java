package dev.sideduck.proxy.cli;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes <a href="https://www.itu.int/rec/T-REC-X.690">DER</a> elements of up to 64 KiB. */
final class Der {
    static final int INTEGER = 0x02;
    static final int BIT_STRING = 0x03;
    static final int OCTET_STRING = 0x04;
    static final int UTC_TIME = 0x17;
    static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int TWO_LENGTH_BYTES = 0x82;

    private Der() {}

    static byte[] sequence(byte[]... parts) {
        return element(SEQUENCE, parts);
    }

    static byte[] element(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(content::writeBytes);
        ByteBuffer element = ByteBuffer.allocate(content.size() + 4).put((byte) tag);
        if (content.size() > 0xFF) {
            element.put((byte) TWO_LENGTH_BYTES).putShort((short) content.size());
        } else if (content.size() > 0x7F) {
            element.put((byte) (TWO_LENGTH_BYTES - 1)).put((byte) content.size());
        } else {
            element.put((byte) content.size());
        }
        return Arrays.copyOf(element.put(content.toByteArray()).array(), element.position());
    }
}
