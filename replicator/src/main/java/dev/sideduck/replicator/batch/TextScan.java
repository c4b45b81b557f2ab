package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Set;

/** Looks at all the text of a column at once. */
final class TextScan {
    private static final long EACH_BYTE = 0x0101010101010101L;

    private TextScan() {}

    /** Takes out of {@code facts} those about the column that the text goes against. Returns whether it is plain ASCII. */
    static boolean check(ByteSink text, String column, Set<TextFact> facts) {
        ByteReader in = new ByteReader(text.array(), 0, text.size());
        // A byte outside the range sets its top bit in one of the three terms.
        long outside = 0;
        long upper = 0;
        long lower = 0;
        while (in.remaining() > 0) {
            long word = in.remaining() >= Long.BYTES ? in.i64() : in.u8() * EACH_BYTE;
            outside |= word | (word - ' ' * EACH_BYTE) | (word + EACH_BYTE);
            upper |= within(word, 'A', 'Z');
            lower |= within(word, 'a', 'z');
        }
        if (isAnySet(outside)) {
            facts.remove(TextFact.plainAscii(column));
        }
        if (isAnySet(outside | upper)) {
            facts.remove(new TextFact(column, TextFact.Kind.NO_UPPER_CASE));
        }
        if (isAnySet(outside | lower)) {
            facts.remove(new TextFact(column, TextFact.Kind.NO_LOWER_CASE));
        }
        return !isAnySet(outside);
    }

    /** Sets the top bit of each ASCII byte that is in the range. */
    private static long within(long word, char first, char last) {
        return (word + (0x80 - first) * EACH_BYTE) & ~(word + (0x7f - last) * EACH_BYTE);
    }

    private static boolean isAnySet(long topBits) {
        return (topBits & (EACH_BYTE << 7)) != 0;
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
