package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Arrays;
import java.util.Set;

/** Looks at all the text of a column at once. */
final class TextScan {
    private static final long EACH_BYTE = 0x0101010101010101L;

    private TextScan() {}

    /** Takes out of {@code facts} those about the column that the text goes against. Returns whether it is plain ASCII. */
    static boolean check(ByteSink text, String column, Set<TextFact> facts) {
        byte[] bytes = text.array();
        // A byte outside the range sets its top bit in one of the three terms.
        long outside = 0;
        long upper = 0;
        long lower = 0;
        for (int at = 0; at < text.size() && !isAnySet(outside); at += Long.BYTES) {
            long word = text.size() - at >= Long.BYTES ? ByteReader.i64(bytes, at) : lastWord(text, at);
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

    /** The last few bytes, filled up with spaces. */
    private static long lastWord(ByteSink text, int from) {
        byte[] word = new byte[Long.BYTES];
        Arrays.fill(word, (byte) ' ');
        System.arraycopy(text.array(), from, word, 0, text.size() - from);
        return ByteReader.i64(word, 0);
    }

    /** Sets the top bit of each ASCII byte that is in the range. */
    private static long within(long word, char first, char last) {
        return (word + (0x80 - first) * EACH_BYTE) & ~(word + (0x7f - last) * EACH_BYTE);
    }

    private static boolean isAnySet(long topBits) {
        return (topBits & (EACH_BYTE << 7)) != 0;
    }

    /** Java's own decoder slows down to a character at a time after the first one beyond ASCII. */
    static boolean isUtf8(ByteSink text) {
        byte[] bytes = text.array();
        int end = text.size();
        for (int at = 0; at < end; ) {
            int first = bytes[at] & 0xff;
            if (first < 0x80) {
                at += end - at >= Long.BYTES ? asciiLength(ByteReader.i64(bytes, at)) : 1;
                continue;
            }
            int length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
            if (first < 0xc2
                    || first > 0xf4
                    || length > end - at
                    || !mayFollow(first, bytes[at + 1] & 0xff)
                    || (length > 2 && (bytes[at + 2] & 0xc0) != 0x80)
                    || (bytes[at + length - 1] & 0xc0) != 0x80) {
                return false;
            }
            at += length;
        }
        return true;
    }

    private static int asciiLength(long word) {
        return Long.numberOfTrailingZeros(word & (EACH_BYTE << 7)) / Byte.SIZE;
    }

    /** The second byte rules out needlessly long forms, surrogates and what lies beyond U+10FFFF. */
    private static boolean mayFollow(int first, int second) {
        return second >= (first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80)
                && second <= (first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf);
    }
}
