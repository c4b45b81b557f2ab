package dev.sideduck.mysql.collation;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A pattern of LIKE, with its escapes resolved. */
public final class LikePattern {
    /** Stands for the escape character where there is none. */
    public static final int NO_ESCAPE = -1;

    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    private final int[] parts;

    public LikePattern(String pattern, int escape) {
        int[] resolved = new int[pattern.length()];
        int size = 0;
        for (int next = 0; next < pattern.length(); ) {
            int c = pattern.codePointAt(next);
            next += Character.charCount(c);
            if (c == escape && next < pattern.length()) {
                resolved[size] = pattern.codePointAt(next);
                next += Character.charCount(resolved[size++]);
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

    public boolean matches(String text, Collator collator) {
        return under(collator).matches(text.getBytes(StandardCharsets.UTF_8), () -> {});
    }

    /** Without a collator, each byte of a text is a character. */
    public Collated under(@Nullable Collator collator) {
        return new Collated(parts, collator);
    }

    /** A pattern that is ready to be matched under one collation. */
    public static final class Collated {
        private final long[] parts;
        private final @Nullable Collator collator;

        private Collated(int[] characters, @Nullable Collator collator) {
            this.collator = collator;
            parts = new long[characters.length];
            Arrays.setAll(
                    parts,
                    i -> characters[i] < 0 || collator == null ? characters[i] : collator.identity(characters[i]));
        }

        /**
         * After a mismatch it is enough to let the latest % take one more character, so the time is not exponential.
         *
         * @param checkpoint is run now and then in a long match, and may throw to end it
         */
        public boolean matches(byte[] text, Runnable checkpoint) {
            int at = 0;
            int part = 0;
            int resumePart = -1;
            int resumeAt = 0;
            for (int steps = 1; at < text.length; steps++) {
                if (part < parts.length && parts[part] == ANY_RUN) {
                    resumePart = ++part;
                    resumeAt = at;
                    if (part == parts.length) {
                        return true;
                    }
                } else if (part < parts.length
                        && (parts[part] == ANY_ONE
                                || parts[part]
                                        == (collator == null
                                                ? text[at] & 0xFF
                                                : collator.identity(Utf8.read(text, at))))) {
                    part++;
                    at += collator == null ? 1 : Utf8.length(text[at]);
                } else if (resumePart < 0) {
                    return false;
                } else {
                    resumeAt += collator == null ? 1 : Utf8.length(text[resumeAt]);
                    resumeAt = parts[resumePart] < 0 || collator == null
                            ? resumeAt
                            : collator.indexOf(text, resumeAt, parts[resumePart]);
                    at = resumeAt;
                    part = resumePart;
                }
                if ((steps & 0xFFFF) == 0) {
                    checkpoint.run();
                }
            }
            while (part < parts.length && parts[part] == ANY_RUN) {
                part++;
            }
            return part == parts.length;
        }
    }
}
