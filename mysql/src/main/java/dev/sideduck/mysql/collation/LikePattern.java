package dev.sideduck.mysql.collation;

import java.util.Arrays;

/** A pattern of LIKE, with its escapes resolved. */
public final class LikePattern {
    /** Stands for the escape character where there is none. */
    public static final int NO_ESCAPE = -1;

    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    private final int[] parts;

    public LikePattern(String pattern, int escape) {
        int[] written = pattern.codePoints().toArray();
        int[] resolved = new int[written.length];
        int size = 0;
        int next = 0;
        while (next < written.length) {
            int c = written[next++];
            if (c == escape && next < written.length) {
                resolved[size++] = written[next++];
            } else {
                resolved[size++] = c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : c;
            }
        }
        parts = Arrays.copyOf(resolved, size);
    }

    /** The pattern with a backslash as its escape, used only where it is needed. */
    public String normalized() {
        StringBuilder text = new StringBuilder();
        for (int part : parts) {
            if (part == '%' || part == '_' || part == '\\') {
                text.append('\\');
            }
            text.appendCodePoint(part == ANY_RUN ? '%' : part == ANY_ONE ? '_' : part);
        }
        return text.toString();
    }

    public boolean countsCharacters() {
        return Arrays.stream(parts).anyMatch(part -> part == ANY_ONE);
    }

    /** After a mismatch it is enough to let the latest % take one more character, so the time is not exponential. */
    public boolean matches(String text, Collator collator) {
        int at = 0;
        int part = 0;
        int resumePart = -1;
        int resumeAt = 0;
        while (at < text.length()) {
            int c = text.codePointAt(at);
            if (part < parts.length && parts[part] == ANY_RUN) {
                resumePart = ++part;
                resumeAt = at;
            } else if (part < parts.length && (parts[part] == ANY_ONE || collator.same(c, parts[part]))) {
                part++;
                at += Character.charCount(c);
            } else if (resumePart < 0) {
                return false;
            } else {
                resumeAt += Character.charCount(text.codePointAt(resumeAt));
                at = resumeAt;
                part = resumePart;
            }
        }
        while (part < parts.length && parts[part] == ANY_RUN) {
            part++;
        }
        return part == parts.length;
    }
}
