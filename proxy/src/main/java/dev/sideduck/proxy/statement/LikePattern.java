package dev.sideduck.proxy.statement;

import java.util.stream.IntStream;

/** The pattern of a SHOW ... LIKE. Matching takes at most the product of the two lengths. */
final class LikePattern {
    private static final int ANY_TEXT = -1;
    private static final int ANY_CHARACTER = -2;

    private final int[] pattern;

    LikePattern(String text) {
        int[] written = text.codePoints().toArray();
        IntStream.Builder parsed = IntStream.builder();
        for (int i = 0; i < written.length; i++) {
            if (written[i] == '\\' && i + 1 < written.length) {
                parsed.add(written[++i]);
            } else {
                parsed.add(written[i] == '%' ? ANY_TEXT : written[i] == '_' ? ANY_CHARACTER : written[i]);
            }
        }
        pattern = parsed.build().toArray();
    }

    boolean matches(String text) {
        int[] value = text.codePoints().toArray();
        int at = 0;
        int afterWildcard = -1;
        int retryFrom = 0;
        for (int i = 0; i < value.length; ) {
            if (at < pattern.length && pattern[at] == ANY_TEXT) {
                afterWildcard = ++at;
                retryFrom = i;
            } else if (at < pattern.length && (pattern[at] == ANY_CHARACTER || pattern[at] == value[i])) {
                at++;
                i++;
            } else if (afterWildcard >= 0) {
                at = afterWildcard;
                i = ++retryFrom;
            } else {
                return false;
            }
        }
        while (at < pattern.length && pattern[at] == ANY_TEXT) {
            at++;
        }
        return at == pattern.length;
    }
}
