package dev.sideduck.proxy.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Lexer;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A statement without its literals and comments, like MySQL's digest.
 *
 * @param id the same for statements that differ only in literals, the length of lists, case, spacing and quoted names
 * @param text at most {@link #LONGEST_TEXT} characters and an ellipsis
 */
public record StatementShape(String id, String text) {
    public static final int LONGEST_TEXT = 2000;
    private static final int LONGEST_HASHED = 1 << 18;
    private static final String MORE = "…";
    private static final String LIST = "(...)";

    /** After these words a sign belongs to a number, and a parenthesis opens no call. */
    private static final Set<String> OPERATORS = TokenCursor.words(
            "SELECT WHERE AND OR NOT IN ON BY AS FROM JOIN USING WHEN THEN ELSE BETWEEN HAVING VALUES EXISTS OVER UNION ALL");

    private static final Syntax DUCKDB = new Syntax(false, 0, SqlMode.parse("ANSI_QUOTES"));

    /** DuckDB's quoted names (1), comments (2) and literals. A nested comment or an open quote runs to the end. */
    private static final Pattern DUCKDB_TEXT = Pattern.compile("""
            ("[^"]*+")
            | (--[^\\r\\n]*+ | /\\*(?:(?!/\\*|\\*/).)*+\\*/ | /\\*.*)
            | \\b[eE](?:'(?:[^'\\\\]|\\\\.)*+'?)++ | (?:'[^']*+'?)++
            | (\\$[^\\p{Punct}\\s\\d]*+\\w*+\\$).*?(?:\\3|\\z) | \\.?(?<![\\w$\\P{ASCII}])\\d[\\w.]*+
            """, Pattern.COMMENTS | Pattern.DOTALL);

    /** The shape of a query in DuckDB's dialect, whose strings and comments are not MySQL's. */
    public static StatementShape ofDuckDb(String sql) {
        return of(
                DUCKDB_TEXT.matcher(sql).replaceAll(part -> part.start(1) >= 0 ? "$1" : part.start(2) >= 0 ? " " : "?"),
                DUCKDB);
    }

    /** Never throws: text that cannot be split into tokens is left out. */
    public static StatementShape of(String sql, Syntax syntax) {
        StringBuilder text = new StringBuilder();
        try {
            write(new Lexer(sql, syntax), text);
        } catch (QueryException openQuote) {
            // After a quote that was not escaped, the words of a string pass for names.
            int firstLiteral = text.indexOf("?");
            int list = text.indexOf("(...");
            text.setLength(IntStream.of(firstLiteral, list, text.length())
                    .filter(at -> at >= 0)
                    .min()
                    .orElseThrow());
            removeEnd(text, " ");
            text.append(' ').append(MORE);
        }
        while (removeEnd(text, ";")) {
            removeEnd(text, " ");
        }
        UUID hash =
                UUID.nameUUIDFromBytes(text.toString().toLowerCase(Locale.ROOT).getBytes(UTF_8));
        if (text.length() > LONGEST_TEXT) {
            text.setLength(text.offsetByCodePoints(LONGEST_TEXT + 1, -1));
            text.append(MORE);
        }
        return new StatementShape(HexFormat.of().toHexDigits(hash.getMostSignificantBits()), text.toString());
    }

    private static void write(Lexer lexer, StringBuilder text) {
        Token previous = null;
        Token beforePrevious = null;
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            if (opensDollarString(token) || text.length() > LONGEST_HASHED) {
                text.append(' ').append(MORE);
                return;
            }
            if (token.type() == Token.Type.NUMBER && previous != null && isSign(beforePrevious, previous)) {
                text.setLength(text.length() - 1);
            } else if (previous != null && isSpaced(previous, token)) {
                text.append(' ');
            }
            text.append(spelling(token));
            collapseLists(text);
            beforePrevious = previous;
            previous = token;
        }
    }

    /** MySQL 9's {@code $tag$...$tag$}, whose content the lexer would take for names. */
    private static boolean opensDollarString(Token token) {
        return token.type() == Token.Type.WORD
                && token.text().startsWith("$")
                && token.text().lastIndexOf('$') > 0;
    }

    private static boolean isSign(@Nullable Token before, Token token) {
        return (token.is("-") || token.is("+"))
                && before != null
                && (before.type() == Token.Type.SYMBOL ? !before.is(")") : before.isAny(OPERATORS));
    }

    private static boolean isSpaced(Token left, Token right) {
        if (left.is("(")
                || left.is(".")
                || left.is(":")
                || right.is(":")
                || right.is(")")
                || right.is(",")
                || right.is(".")
                || right.is(";")) {
            return false;
        }
        return !right.is("(") || !left.isName() || left.isAny(OPERATORS);
    }

    private static String spelling(Token token) {
        return switch (token.type()) {
            case WORD, SYMBOL -> token.text();
            case QUOTED_NAME -> isPlain(token.text()) ? token.text() : "`" + token.text() + "`";
            case STRING, NUMBER, HEX, BITS, PARAMETER -> "?";
            case USER_VARIABLE -> "@" + token.text();
            case SYSTEM_VARIABLE -> "@@" + token.text();
        };
    }

    private static boolean isPlain(String name) {
        return name.chars().allMatch(c -> c == '_' || Character.isLetterOrDigit(c));
    }

    /** Makes {@code (?, ?, ?)} into {@code (...)}, and several such rows into one. */
    private static void collapseLists(StringBuilder text) {
        if (removeEnd(text, "(?, ?") || removeEnd(text, "(..., ?")) {
            text.append("(...");
        } else if (endsWith(text, " (?)")) {
            text.replace(text.length() - 3, text.length(), LIST);
        }
        if (removeEnd(text, LIST + ", " + LIST)) {
            text.append(LIST);
        }
    }

    private static boolean endsWith(StringBuilder text, String end) {
        int start = text.length() - end.length();
        for (int i = end.length() - 1; start >= 0 && i >= 0; i--) {
            if (text.charAt(start + i) != end.charAt(i)) {
                return false;
            }
        }
        return start >= 0;
    }

    private static boolean removeEnd(StringBuilder text, String end) {
        boolean found = endsWith(text, end);
        text.setLength(text.length() - (found ? end.length() : 0));
        return found;
    }
}
