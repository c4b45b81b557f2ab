package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** REGEXP and its functions. */
public final class RegexFunctions {
    private static final JavaFunction LIKE = JavaFunction.of(
            "regexp_like",
            BOOLEAN,
            List.of(VARCHAR, VARCHAR, VARCHAR),
            in -> regex(in).search(in, (matcher, text) -> matcher.find()));
    private static final JavaFunction SUBSTR = JavaFunction.of(
            "regexp_substr",
            VARCHAR,
            List.of(VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT),
            in -> regex(in).search(in, (matcher, text) -> find(matcher, text, in) ? matcher.group() : null));
    private static final JavaFunction INSTR = JavaFunction.of(
            "regexp_instr",
            BIGINT,
            List.of(VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT, BIGINT),
            RegexFunctions::position);
    private static final JavaFunction REPLACE = JavaFunction.of(
            "regexp_replace",
            VARCHAR,
            List.of(VARCHAR, VARCHAR, VARCHAR, BIGINT, BIGINT, VARCHAR),
            in -> regex(in).search(in, (matcher, text) -> replace(matcher, text, in)));

    private static final Pattern PLAIN_REPLACEMENT = Pattern.compile("(?:[^\\\\$]|\\\\[\\\\$]|\\$\\d(?!\\d))*+");
    private static final Pattern IN_EVERY_DIALECT =
            Pattern.compile("(?:[^\\\\\\[?]|(?<![(*+?}])\\?|\\\\[.$^*+?()|\\\\]|\\[[^\\\\\\]]++])*+");
    private static final String MODERN = "With MySQL 8.0 or later.";

    public static final Family FAMILY = new Family(
            "Regular expressions",
            List.of(
                    SqlFunction.of("REGEXP_LIKE", 2, 3, RegexFunctions::like)
                            .limitedBy(
                                    "Also written `REGEXP` and `RLIKE`. Flags only at the start; of the Unicode properties, the categories and the common scripts. No named groups, nested sets or binary strings. With MySQL 5.7 or MariaDB, only ASCII."),
                    SqlFunction.of("REGEXP_SUBSTR", 2, 5, RegexFunctions::substring)
                            .unreserved()
                            .limitedBy(MODERN),
                    SqlFunction.of("REGEXP_INSTR", 2, 6, RegexFunctions::position)
                            .limitedBy(MODERN),
                    SqlFunction.of("REGEXP_REPLACE", 3, 6, RegexFunctions::replace)
                            .unreserved()
                            .limitedBy(MODERN)),
            List.of(LIKE, SUBSTR, INSTR, REPLACE));

    private RegexFunctions() {}

    private static Texts operands(Call call) {
        if (call.string(0).kind() == Kind.BYTES || call.string(1).kind() == Kind.BYTES) {
            throw call.refusal("of a binary string");
        } else if (call.settings().isOlderOrMariaDb() && !call.name().equals("REGEXP_LIKE")) {
            throw call.refusal("as MariaDB has it");
        }
        Strings.comparable(List.of(call.string(0), call.string(1)));
        Texts texts = Texts.mixed(call, 0, 1);
        if (texts.common().isBinary()) {
            throw call.refusal("of NULL");
        }
        return texts;
    }

    private static String options(Call call, Texts texts, int index) {
        String byCollation = texts.common().collation().name().endsWith("_ci") ? "i" : "c";
        if (index >= call.size()) {
            return byCollation;
        } else if (call.argument(index).constant() instanceof Value.Text letters) {
            return byCollation + letters.value();
        }
        throw call.refusal("with options that are not a constant");
    }

    private static Object integer(Call call, int index, int fallback) {
        return index < call.size() ? Texts.count(call, index) : fallback;
    }

    private static Expr like(Call call) {
        Texts texts = operands(call);
        String options = options(call, texts, 2);
        String constant = texts.constant(1);
        String portable = constant == null ? null : Regex.of(constant, options).portable();
        boolean old = call.settings().isOlderOrMariaDb();
        if (old
                && (constant == null
                        || portable == null
                        || !IN_EVERY_DIALECT
                                .matcher(constant.replaceAll("\\[:(alpha|digit|alnum|space):]", "x"))
                                .matches())) {
            throw call.refusal("with this expression on MySQL 5.7 or MariaDB");
        }
        UnaryOperator<String> exact = text -> old
                ? RuntimeErrors.refuse("REGEXP of text that is not ASCII on MySQL 5.7 or MariaDB")
                : LIKE.call(text, texts.sql(1), DuckSql.string(options));
        if (portable == null) {
            return Expr.bool(exact.apply(texts.sql(0)), true);
        }
        UnaryOperator<String> plain = text -> Sql.call("regexp_matches", text, DuckSql.string(portable));
        String doubtful = old
                ? "[^ -~]"
                : Regex.of(Objects.requireNonNull(constant), options).doubtful();
        return Expr.bool(
                texts.common().ascii() || doubtful == null
                        ? plain.apply(texts.sql(0))
                        : Sql.let(
                                texts.sql(0),
                                text -> Sql.when(
                                        Sql.call("regexp_matches", text, DuckSql.string(doubtful)),
                                        exact.apply(text),
                                        plain.apply(text))),
                true);
    }

    private static Expr substring(Call call) {
        Texts texts = operands(call);
        return texts.result(
                        SUBSTR.call(
                                texts.sql(0),
                                texts.sql(1),
                                DuckSql.string(options(call, texts, 4)),
                                integer(call, 2, 1),
                                integer(call, 3, 1)),
                        texts.length(0))
                .with(Quirk.MATCHED_TEXT);
    }

    private static Expr position(Call call) {
        Texts texts = operands(call);
        return Expr.of(
                INSTR.call(
                        texts.sql(0),
                        texts.sql(1),
                        DuckSql.string(options(call, texts, 5)),
                        integer(call, 2, 1),
                        integer(call, 3, 1),
                        integer(call, 4, 0)),
                Types.bigint(21),
                true);
    }

    private static Expr replace(Call call) {
        Texts texts = operands(call);
        Expr replacement = call.string(2);
        if (replacement.kind() == Kind.BYTES) {
            throw call.refusal("of a binary string");
        }
        Strings.checkConvertible(replacement, texts.common().collation());
        String sql = REPLACE.call(
                texts.sql(0),
                texts.sql(1),
                DuckSql.string(options(call, texts, 5)),
                integer(call, 3, 1),
                integer(call, 4, 0),
                replacement);
        return texts.result(sql, Integer.MAX_VALUE)
                .withText(texts.common().coercibility(), texts.common().ascii() && replacement.ascii())
                .with(Quirk.MATCHED_TEXT);
    }

    private static Regex regex(Arguments in) {
        return in.parsed(1, Regex.class, expression -> Regex.of(expression, in.text(2)));
    }

    /** Finds the occurrence that the fifth argument counts, from the position in the fourth. */
    private static boolean find(Matcher matcher, String text, Arguments in) {
        long position = in.integer(3);
        if (position != 1 && (position < 1 || position > text.codePointCount(0, text.length()))) {
            throw QueryException.notSupported("a regular expression from a position outside the text");
        }
        boolean found = position == 1 ? matcher.find() : matcher.find(text.offsetByCodePoints(0, (int) position - 1));
        for (long skipped = 1; found && skipped < in.integer(4); skipped++) {
            found = next(matcher, text);
        }
        return found;
    }

    /** After an empty match Java moves on by half of a supplementary character, and ICU by the whole. */
    private static boolean next(Matcher matcher, String text) {
        int end = matcher.end();
        return (end == matcher.start() && end < text.length())
                ? matcher.find(text.offsetByCodePoints(end, 1))
                : matcher.find();
    }

    private static @Nullable Integer position(Arguments in) {
        return regex(in).search(in, (matcher, text) -> {
            if ((in.integer(5) & ~1) != 0
                    || (in.integer(3) != 1 && in.text(1).matches("(?s).*(\\^|\\\\[bB]).*"))
                    || (text.codePointCount(0, text.length()) != text.length() && matcher.find())) {
                throw QueryException.notSupported("REGEXP_INSTR with these arguments");
            }
            return !find(matcher, text, in) ? 0 : 1 + (in.integer(5) == 0 ? matcher.start() : matcher.end());
        });
    }

    private static String replace(Matcher matcher, String text, Arguments in) {
        String replacement = in.text(5);
        if (!in.parsed(
                        5,
                        Boolean.class,
                        written -> PLAIN_REPLACEMENT.matcher(written).matches())
                || in.integer(4) < 0) {
            throw QueryException.notSupported("REGEXP_REPLACE with this replacement");
        }
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (boolean found = find(matcher, text, in) && !text.isEmpty();
                found;
                found = in.integer(4) == 0 && next(matcher, text)) {
            result.append(text, copied, matcher.start());
            append(replacement, matcher, result);
            copied = matcher.end();
            if (result.length() > text.length() + Texts.LONGEST) {
                throw QueryException.notSupported("REGEXP_REPLACE with so long a result");
            }
        }
        return result.append(text, copied, text.length()).toString();
    }

    private static void append(String replacement, Matcher match, StringBuilder result) {
        for (int i = 0; i < replacement.length(); i++) {
            if (replacement.charAt(i) != '$') {
                result.append(replacement.charAt(replacement.charAt(i) == '\\' ? ++i : i));
                continue;
            }
            int group = replacement.charAt(++i) - '0';
            if (group > match.groupCount()) {
                throw QueryException.notSupported("REGEXP_REPLACE with a group that the expression lacks");
            }
            result.append(Objects.requireNonNullElse(match.group(group), ""));
        }
    }
}
