package dev.sideduck.mysql.collation;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Writes weights as UTF-8 that sorts as they do, and that is as short as the text where that is ASCII. */
final class OrderCodes {
    static final int SURROGATES = 0x800;

    /** The first weights of printable ASCII, in order; none where each is a single byte anyway. */
    private final int[] ascii;

    OrderCodes(IntUnaryOperator firstWeight) {
        ascii = firstWeight.applyAsInt(' ') < 0x80
                ? new int[0]
                : IntStream.rangeClosed(' ', '~')
                        .map(firstWeight)
                        .distinct()
                        .sorted()
                        .toArray();
    }

    /**
     * At the first level, the weight of an ASCII character is its rank among those. Any other is the rank of the one before
     * it, and then its distance from that as a character beyond all ranks. Gives the index after it.
     */
    int write(int weight, int level, byte[] key, int at) {
        if (level > 0 || ascii.length == 0) {
            return Utf8.write(codePointFor(weight), key, at);
        }
        int found = Arrays.binarySearch(ascii, weight);
        int rank = found >= 0 ? found : -found - 2;
        key[at] = (byte) (rank + 2);
        return found >= 0
                ? at + 1
                : Utf8.write(codePointFor(0x80 + weight - (rank < 0 ? 0 : ascii[rank])), key, at + 1);
    }

    static int codePointFor(int weight) {
        return weight < Character.MIN_SURROGATE ? weight : weight + SURROGATES;
    }
}
