package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Looks at all the text of a column at once. */
final class TextScan {
    private static final long EACH_BYTE = 0x0101010101010101L;

    private TextScan() {}

    /** Whether every byte is between space and tilde. */
    static boolean isPlainAscii(ByteSink text) {
        ByteReader in = new ByteReader(text.array(), 0, text.size());
        // A byte outside the range sets its top bit in one of the three terms.
        long outside = 0;
        while (in.remaining() > 0) {
            long word = in.remaining() >= Long.BYTES ? in.i64() : in.u8() * EACH_BYTE;
            outside |= word | (word - ' ' * EACH_BYTE) | (word + EACH_BYTE);
        }
        return (outside & (EACH_BYTE << 7)) == 0;
    }

    static boolean isUtf8(ByteSink text) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(text.array(), 0, text.size());
        CharBuffer scratch = CharBuffer.allocate(2048);
        CoderResult result;
        do {
            result = decoder.decode(in, scratch.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }
}
