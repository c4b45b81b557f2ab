package dev.sideduck.proxy.replay;

import org.jspecify.annotations.Nullable;

/** The lines of one statement, while they are being read. */
final class PendingText {
    static final int LONGEST = 1 << 20;

    /** Stands for text that was dropped, as it does for bytes that are not UTF-8. */
    static final String LOST = "\uFFFD";

    private final StringBuilder text = new StringBuilder();

    private long lines;

    void add(String line) {

        if (text.length() <= LONGEST) {
            text.append(lines > 0 ? "\n" : "").append(line);
        }
        lines++;
    }

    /** Whether {@link LogLines} dropped the end of a line. A character has up to four bytes. */
    static boolean isCut(String line) {
        return line.length() >= LONGEST / 4 && line.endsWith(LOST);
    }

    int length() {
        return text.length();
    }

    void keep(int length) {
        text.setLength(length);
    }

    long lines() {
        return lines;
    }

    /** Gives the statement, and starts on the next. */
    Sample take(@Nullable String database) {
        String sql = text.toString().strip();
        Sample sample = new Sample(sql, database, text.length() <= LONGEST && !sql.contains(LOST));
        text.setLength(0);
        lines = 0;
        return sample;
    }
}
