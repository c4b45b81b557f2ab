package dev.sideduck.proxy.activity;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A refusal's message without the values that it may quote, which can come from the statement or from a row. */
final class RefusalText {
    private static final int LONGEST = 300;

    /** A value may hold quotes itself, so all from the first quote or parenthesis to the last counts as one. */
    private static final Pattern VALUE = Pattern.compile(
            "(?<!\\w)['\"`(](?:.*['\"`)](?!\\w)|.*)|(?<![\\w-])[-+]?\\d[^\\s,;]*|\\P{ASCII}+", Pattern.DOTALL);

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[\\s\\p{Punct}&&[^_$]]+");

    /** These tell of tables and of lag, and quote nothing else. */
    static final Set<ErrorCode> ABOUT_THE_COPY = Set.of(
            ErrorCode.NOT_REPLICATED,
            ErrorCode.NOT_READY,
            ErrorCode.TOO_STALE,
            ErrorCode.MIXED_COMMITS,
            ErrorCode.WRITES_PENDING);

    private RefusalText() {}

    static String of(QueryException refusal, ShapeKey key) {
        String message = String.valueOf(refusal.getMessage());
        String text = ABOUT_THE_COPY.contains(refusal.code())
                ? message
                : VALUE.matcher(message)
                        .replaceAll(
                                value -> isNameIn(key, value.group()) ? Matcher.quoteReplacement(value.group()) : "?");
        return text.substring(0, Math.min(text.length(), LONGEST));
    }

    /** What the key shows anyway gives nothing away. */
    private static boolean isNameIn(ShapeKey key, String quoted) {
        List<String> known = List.of(BETWEEN_WORDS.split(lower(key.toString()), -1));
        return quoted.length() <= LONGEST
                && known.containsAll(List.of(lower(quoted).replace("'", "").split("\\.", -1)));
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
