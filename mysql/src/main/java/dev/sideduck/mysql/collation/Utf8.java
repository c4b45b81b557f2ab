package dev.sideduck.mysql.collation;

/** Reads and writes single characters of valid <a href="https://www.rfc-editor.org/rfc/rfc3629#section-3">UTF-8</a>. */
final class Utf8 {
    private Utf8() {}

    /** How many bytes the character has that starts with this one. */
    static int length(byte first) {
        return first >= 0 ? 1 : Integer.numberOfLeadingZeros(~first << 24);
    }

    static int read(byte[] text, int at) {
        int first = text[at];
        if (first >= 0) {
            return first;
        }
        int second = text[at + 1] & 0x3F;
        if (first < (byte) 0xE0) {
            return (first & 0x1F) << 6 | second;
        }
        int both = second << 6 | (text[at + 2] & 0x3F);
        return first < (byte) 0xF0
                ? (first & 0x0F) << 12 | both
                : (first & 0x07) << 18 | both << 6 | (text[at + 3] & 0x3F);
    }

    /** Gives the index after the character. */
    static int write(int codePoint, byte[] out, int at) {
        int more = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        out[at] = (byte) (more == 0 ? codePoint : (0xFF80 >> more) | (codePoint >> (6 * more)));
        for (int i = 1; i <= more; i++) {
            out[at + i] = (byte) (0x80 | ((codePoint >> (6 * (more - i))) & 0x3F));
        }
        return at + more + 1;
    }
}
