package dev.sideduck.proxy.sql.expr;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The results of Java functions for recent arguments, so that a column of few distinct values is worked on once for
 * each. Caffeine would cost more than most of those functions. There is no lock: entries are immutable, and a lost
 * write only costs a miss.
 */
final class RecentResults {
    /** The most words in a key. With {@link #LONGEST_RESULT} it keeps the table under a tenth of the heap. */
    static final int LONGEST_KEY = 20;

    private static final int LONGEST_RESULT = 160;
    private static final @Nullable Entry[] TABLE = new Entry
            [Integer.highestOneBit((int) Math.min(1 << 18, Runtime.getRuntime().maxMemory() / 4000))];

    private RecentResults() {}

    /** A result, which may be NULL, and the words that identify its function and arguments. */
    static final class Entry {
        private final long[] key;
        final @Nullable Object result;

        private Entry(long[] key, @Nullable Object result) {
            this.key = key;
            this.result = result;
        }
    }

    /** The first of the four places where a key may be. */
    static int bucket(long[] key, int length) {
        long hash = 0;
        for (int i = 0; i < length; i++) {
            hash = (hash ^ key[i]) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> Integer.SIZE;
        }
        return (int) ((hash * 0x9E3779B97F4A7C15L) >>> 40) & (TABLE.length - 4);
    }

    static @Nullable Entry find(int bucket, long[] key, int length) {
        for (int slot = bucket; slot < bucket + 4; slot++) {
            Entry entry = TABLE[slot];
            if (entry == null || matches(entry.key, key, length)) {
                return entry;
            }
        }
        return null;
    }

    private static boolean matches(long[] known, long[] key, int length) {
        long difference = known.length ^ length;
        for (int i = 0; difference == 0 && i < length; i++) {
            difference = known[i] ^ key[i];
        }
        return difference == 0;
    }

    /** The bucket's oldest entry makes room. */
    static void add(int bucket, long[] key, int length, @Nullable Object result) {
        if (!(result instanceof byte[] text && text.length > LONGEST_RESULT)) {
            System.arraycopy(TABLE, bucket, TABLE, bucket + 1, 3);
            TABLE[bucket] = new Entry(Arrays.copyOf(key, length), result);
        }
    }
}
