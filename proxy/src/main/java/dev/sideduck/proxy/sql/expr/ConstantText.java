package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.collation.Collator;
import java.nio.charset.StandardCharsets;

/** A text that a vector's rows are compared with. Mostly their first bytes decide, which are remembered. For one thread. */
final class ConstantText {
    private static final int SLOT_BITS = 8;

    private final Collator collator;
    private final byte[] key;
    private final int[] prefixes = new int[1 << SLOT_BITS];
    private final byte[] signs = new byte[1 << SLOT_BITS];

    ConstantText(String text, Collator collator) {
        this.collator = collator;
        key = collator.orderKey(text.getBytes(StandardCharsets.UTF_8));
    }

    /** How the first argument compares to this text. */
    long signOf(Arguments in) {
        int prefix = in.prefix(0);
        int slot = (prefix * 0x9E3779B9) >>> -SLOT_BITS;
        if (prefixes[slot] != prefix) {
            byte[] start = {(byte) prefix, (byte) (prefix >> 8), (byte) (prefix >> 16), (byte) (prefix >> 24)};
            prefixes[slot] = prefix;
            // A last zero may be the end of the text.
            signs[slot] = (byte) (start[3] == 0 ? 0 : collator.compareStart(start, key));
        }
        return signs[slot] != 0 ? signs[slot] : collator.compare(in.bytes(0), key);
    }
}
