package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.stream.IntStream;

/**
 * MySQL's binary DECIMAL: big-endian groups of nine digits, with a shorter group at either end. The first bit is set
 * for a value that is not negative; a negative one has all its bits inverted.
 */
final class PackedDecimal {
    static final int GROUP_DIGITS = 9;
    private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    private final int[] digits;
    private final int[] values;

    PackedDecimal(int precision, int scale) {
        int whole = precision - scale;
        int fullGroups = whole / GROUP_DIGITS + scale / GROUP_DIGITS;
        digits = IntStream.rangeClosed(0, fullGroups + 1)
                .map(i -> i == 0 ? whole % GROUP_DIGITS : i > fullGroups ? scale % GROUP_DIGITS : GROUP_DIGITS)
                .filter(count -> count > 0)
                .toArray();
        values = new int[digits.length];
    }

    static int length(int precision, int scale) {
        return partLength(precision - scale) + partLength(scale);
    }

    private static int partLength(int digits) {
        return digits / GROUP_DIGITS * Integer.BYTES + BYTES_FOR_DIGITS[digits % GROUP_DIGITS];
    }

    /** Reads a value's groups, and returns whether it is negative. */
    boolean read(ByteReader in) {
        boolean negative = in.peek() < 0x80;
        for (int i = 0; i < digits.length; i++) {
            int bits = Byte.SIZE * BYTES_FOR_DIGITS[digits[i]];
            long group = in.bigEndian(bits / Byte.SIZE) ^ (i == 0 ? 1L << (bits - 1) : 0);
            values[i] = (int) (negative ? ~group & ((1L << bits) - 1) : group);
        }
        return negative;
    }

    /** Reads a value and writes its sign and all its digits, without the point. */
    void readUnscaled(ByteReader in, ByteSink out) {
        if (read(in)) {
            out.put('-');
        }
        for (int i = 0; i < digits.length; i++) {
            out.putDigits(values[i], digits[i]);
        }
    }

    int groups() {
        return digits.length;
    }

    int digits(int group) {
        return digits[group];
    }

    int value(int group) {
        return values[group];
    }
}
