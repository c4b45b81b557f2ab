package dev.sideduck.proxy.sql.function.string;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Literals;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in the syntax that MySQL's ICU and Java read alike. All other syntax is refused.
 *
 * @param portable the same expression for DuckDB, where it agrees on printable ASCII
 * @param doubtful a set of the characters on which DuckDB may not agree; null if there are none
 * @param hasSharpS whether it ignores case and has ß, or else "ss", which ICU takes for the same
 */
record Regex(
        Pattern pattern,
        @Nullable String portable,
        @Nullable String doubtful,
        boolean hasSharpS) {
    private static final int LONGEST = 4096;
    private static final Map<String, String> CLASSES = Map.of(
            "alpha", "Alpha", "digit", "Digit", "alnum", "Alnum", "space", "Space", "upper", "Upper", "lower", "Lower",
            "blank", "Blank", "xdigit", "XDigit", "punct", "P");
    private static final String ESCAPE =
            "\\\\(?:[\\p{Punct} dDwWsStnr]|x\\p{XDigit}{2}|u\\p{XDigit}{4}|[pP]\\{(?:[LMNPSZ]|[MNPSZ][a-z]|Han|Latin|Cyrillic|Greek|Arabic|Hebrew|Hiragana|Katakana|Hangul|Thai)})";
    private static final String MEMBER = "(?:\\\\(?:\\p{Punct}|x\\p{XDigit}{2}|u\\p{XDigit}{4})|[^\\\\\\[\\]&-])";
    private static final Pattern SET = Pattern.compile("\\[\\^?+(?!:)-?+(?:\\[:(?:" + String.join("|", CLASSES.keySet())
            + "):]|" + MEMBER + "-" + MEMBER + "|" + ESCAPE + "|" + MEMBER + "|&(?![&\\[]))++-?+]");
    private static final Pattern NAMED_CLASS = Pattern.compile("\\\\.|\\[:(\\w++):]");
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)(?<open>\\((?:\\?(?:[:=!>]|<[=!]))?+|[|^$]|\\\\[bBAzZ])|(?:\\\\[1-9](?!\\d)|(?<set>" + SET.pattern()
                    + ")|" + ESCAPE + "|[^\\\\\\[\\]{}(*+?])(?:(?:[*+?]|\\{\\d{1,3}(?:,\\d{0,3})?})[?+]?)?+");

    /** ICU folds these into several characters, or takes them for the end of a line. */
    private static final Pattern UNLIKE = Pattern.compile(
            "[\\x0B\\f\\u0130\\u0131\\u0149\\u01F0\\u0390\\u03B0\\u0587\\u1E96-\\u1E9E\\u1F50-\\u1FFC\\uFB00-\\uFB17]");

    private static final BitSet IS_UNLIKE = IntStream.range(0, Character.MAX_VALUE)
            .filter(c -> c < 0x600 || (c >= 0x1E00 && c < 0x2000) || c >= 0xFB00)
            .filter(c -> UNLIKE.matcher(Character.toString(c)).matches())
            .collect(BitSet::new, BitSet::set, BitSet::or);

    /** Classes, which go by Unicode in ICU; and what depends on the end of a line, or can be spelt by one letter such as ß. */
    private static final Pattern HAS_CLASS = Pattern.compile("\\\\[dDwWsSbB]|\\[:");

    private static final Pattern HAS_DOUBT = Pattern.compile("(?i)[.$]|s[st]|f[fil]");
    private static final Pattern CASELESS = Pattern.compile("(?:\\\\[dDwWsSbB]|\\d-\\d|[ -~&&[^-a-zA-Z]])*+");

    private static final Pattern LEADING_FLAGS = Pattern.compile("\\(\\?([ims]++|-i)\\)(?!\\(\\?[-ims])");

    private static final LoadingCache<List<String>, Regex> COMPILED =
            Caffeine.newBuilder().maximumSize(256).build(key -> compile(key.get(0), key.get(1)));

    /** The options are MySQL's letters, of which the last {@code c} or {@code i} counts. */
    static Regex of(String expression, String options) {
        return COMPILED.get(List.of(expression, options));
    }

    private static Regex compile(String expression, String options) {
        Matcher flags = LEADING_FLAGS.matcher(expression);
        if (flags.lookingAt()) {
            return compile(
                    expression.substring(flags.end()),
                    options + flags.group(1).replace("-i", "c").replace('s', 'n'));
        }
        if (expression.isEmpty()
                || expression.length() > LONGEST
                || !options.matches("[cimnu]*")
                || UNLIKE.matcher(expression).find()
                || hasUnknownGroup(expression)) {
            throw refusal(expression);
        }
        boolean folds = options.lastIndexOf('i') > options.lastIndexOf('c')
                && !CASELESS.matcher(expression).matches();
        int modes = Pattern.UNICODE_CHARACTER_CLASS
                | (folds ? Pattern.CASE_INSENSITIVE : 0)
                | (options.contains("m") ? Pattern.MULTILINE : 0)
                | (options.contains("n") ? Pattern.DOTALL : 0)
                | (options.contains("u") ? Pattern.UNIX_LINES : 0);
        try {
            Pattern pattern = Pattern.compile(withScripts(inJavaSyntax(expression)), modes);
            boolean portable = Literals.isPlainAscii(expression)
                    && !Pattern.compile("\\(\\?[=!<>]|punct|\\\\[ _1-9AzZxupP]|[*+?}]\\+|\\{(?s:.*)\\{")
                            .matcher(expression)
                            .find();
            return new Regex(
                    pattern,
                    portable && !options.contains("m") ? (folds ? "(?i)" : "") + expression : null,
                    HAS_CLASS.matcher(expression).find()
                            ? "[^ -~]"
                            : HAS_DOUBT.matcher(expression).find()
                                    ? "[\\n-\\r\\x{85}\\x{2028}\\x{2029}\\x{DF}\\x{1E9E}\\x{FB00}-\\x{FB06}]"
                                    : null,
                    folds
                            && (expression.contains("ß")
                                    || expression.toLowerCase(Locale.ROOT).contains("ss")));
        } catch (PatternSyntaxException | StackOverflowError e) {
            throw refusal(expression);
        }
    }

    /** Java takes a reference to a group that the expression lacks for one that does not match. */
    private static boolean hasUnknownGroup(String expression) {
        long groups = expression.replaceAll("\\\\.|\\[[^]]*]", "").split("\\((?!\\?)", -1).length - 1L;
        return Pattern.compile("\\\\.")
                .matcher(expression)
                .results()
                .map(found -> found.group().charAt(1) - '0')
                .anyMatch(group -> group > groups && group <= 9);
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

    private static String withScripts(String java) {
        return Pattern.compile(
                        "\\\\[^pP]|(\\\\[pP]\\{)(?=[A-Z][a-z]{2,}})(?!Alpha|Digit|Alnum|Space|Upper|Lower|Blank)")
                .matcher(java)
                .replaceAll(found -> found.group(1) == null ? "$0" : "$1Is");
    }

    private static QueryException refusal(String expression) {
        return QueryException.notSupported(
                "the regular expression '" + expression.substring(0, Math.min(40, expression.length())) + "'");
    }

    /** Searches the first argument with a matcher that gives up where backtracking gets out of hand, as MySQL's does. */
    <T> @Nullable T search(Arguments in, BiFunction<Matcher, String, @Nullable T> work) {
        String text = in.text(0);
        boolean unlike = hasSharpS && (text.contains("ß") || pattern.pattern().contains("ß"));
        for (int i = 0; i < text.length(); i++) {
            unlike |= IS_UNLIKE.get(text.charAt(i));
        }
        boolean lineAtEnd = (pattern.flags() & Pattern.MULTILINE) != 0 && text.isEmpty();
        if (unlike || lineAtEnd) {
            throw QueryException.notSupported("this regular expression on a text that ICU treats specially");
        }
        try {
            return work.apply(pattern.matcher(new Metered(text, in)), text);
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
