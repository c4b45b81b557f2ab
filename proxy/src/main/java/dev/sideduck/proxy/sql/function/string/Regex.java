package dev.sideduck.proxy.sql.function.string;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Literals;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in the syntax that MySQL's ICU and Java read alike. All other syntax is refused.
 *
 * @param portable the same expression for DuckDB, where it agrees on printable ASCII
 */
record Regex(Pattern pattern, @Nullable String portable) {
    private static final int LONGEST = 4096;
    private static final Map<String, String> CLASSES = Map.of(
            "alpha", "Alpha", "digit", "Digit", "alnum", "Alnum", "space", "Space", "upper", "Upper", "lower", "Lower",
            "blank", "Blank", "xdigit", "XDigit", "punct", "P");
    private static final String ESCAPE = "\\\\[\\p{Punct} dDwWsStnr]";
    private static final String MEMBER = "(?:\\\\\\p{Punct}|[^\\\\\\[\\]&-])";
    private static final Pattern SET = Pattern.compile("\\[\\^?+(?!:)-?+(?:\\[:(?:" + String.join("|", CLASSES.keySet())
            + "):]|" + MEMBER + "-" + MEMBER + "|" + ESCAPE + "|" + MEMBER + "|&(?![&\\[]))++-?+]");
    private static final Pattern NAMED_CLASS = Pattern.compile("\\\\.|\\[:(\\w++):]");
    private static final Pattern TOKEN = Pattern.compile("(?s)(?<open>\\((?:\\?[:=!])?+|[|^$]|\\\\[bB])|(?:(?<set>"
            + SET.pattern() + ")|" + ESCAPE + "|[^\\\\\\[\\]{}(*+?])(?:(?:[*+?]|\\{\\d{1,3}(?:,\\d{0,3})?})\\??)?+");

    /** ICU folds these into several characters, or takes them for the end of a line. */
    private static final Pattern UNLIKE = Pattern.compile(
            "[\\x0B\\f\\u0130\\u0131\\u0149\\u01F0\\u0390\\u03B0\\u0587\\u1E96-\\u1E9E\\u1F50-\\u1FFC\\uFB00-\\uFB17]");

    private static final LoadingCache<List<String>, Regex> COMPILED =
            Caffeine.newBuilder().maximumSize(256).build(key -> compile(key.get(0), key.get(1)));

    /** The options are MySQL's letters, of which the last {@code c} or {@code i} counts. */
    static Regex of(String expression, String options) {
        return COMPILED.get(List.of(expression, options));
    }

    private static Regex compile(String expression, String options) {
        if (expression.isEmpty()
                || expression.length() > LONGEST
                || !options.matches("[cimnu]*")
                || UNLIKE.matcher(expression).find()) {
            throw refusal(expression);
        }
        boolean folds = options.lastIndexOf('i') > options.lastIndexOf('c');
        int flags = Pattern.UNICODE_CHARACTER_CLASS
                | (folds ? Pattern.CASE_INSENSITIVE : 0)
                | (options.contains("m") ? Pattern.MULTILINE : 0)
                | (options.contains("n") ? Pattern.DOTALL : 0)
                | (options.contains("u") ? Pattern.UNIX_LINES : 0);
        try {
            Pattern pattern = Pattern.compile(inJavaSyntax(expression), flags);
            boolean portable = Literals.isPlainAscii(expression)
                    && !Pattern.compile("\\(\\?[=!]|punct|\\\\[ _]|\\{(?s:.*)\\{")
                            .matcher(expression)
                            .find();
            return new Regex(pattern, portable && !options.contains("m") ? (folds ? "(?i)" : "") + expression : null);
        } catch (PatternSyntaxException | StackOverflowError e) {
            throw refusal(expression);
        }
    }

    private static String inJavaSyntax(String expression) {
        StringBuilder java = new StringBuilder();
        Matcher token = TOKEN.matcher(expression);
        for (int at = 0; at < expression.length(); at = token.end()) {
            if (!token.region(at, expression.length()).lookingAt()) {
                throw refusal(expression);
            }
            java.append(
                    token.group("set") == null
                            ? token.group()
                            : NAMED_CLASS
                                    .matcher(token.group())
                                    .replaceAll(found -> Matcher.quoteReplacement(
                                            found.group(1) == null
                                                    ? found.group()
                                                    : "\\p{" + CLASSES.get(found.group(1)) + "}")));
        }
        return java.toString();
    }

    private static QueryException refusal(String expression) {
        return QueryException.notSupported(
                "the regular expression '" + expression.substring(0, Math.min(40, expression.length())) + "'");
    }

    /** Searches the first argument with a matcher that gives up where backtracking gets out of hand, as MySQL's does. */
    <T> @Nullable T search(Arguments in, Function<Matcher, @Nullable T> work) {
        String text = in.text(0);
        String expression = pattern.pattern();
        boolean sharpS = (pattern.flags() & Pattern.CASE_INSENSITIVE) != 0
                && (expression.contains("ß")
                        || (text.contains("ß")
                                && expression.toLowerCase(Locale.ROOT).contains("ss")));
        boolean lineAtEnd = (pattern.flags() & Pattern.MULTILINE) != 0 && text.isEmpty();
        if (sharpS || lineAtEnd || UNLIKE.matcher(text).find()) {
            throw QueryException.notSupported("this regular expression on a text that ICU treats specially");
        }
        try {
            return work.apply(pattern.matcher(new Metered(text, in)));
        } catch (StackOverflowError e) {
            throw Metered.tooCostly();
        }
    }

    /** A text that can be read only so often. */
    private static final class Metered implements CharSequence {
        private final String text;
        private final Arguments call;
        private long reads;

        Metered(String text, Arguments call) {
            this.text = text;
            this.call = call;
            reads = 100_000 + 100L * text.length();
        }

        static QueryException tooCostly() {
            return QueryException.notSupported("a regular expression that backtracks this much");
        }

        @Override
        public char charAt(int index) {
            if (--reads < 0) {
                throw tooCostly();
            } else if ((reads & 0xFFFF) == 0) {
                call.checkInterrupt();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
