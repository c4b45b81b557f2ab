package dev.sideduck.mysql.syntax;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into tokens, one at a time, so that a huge statement costs no memory. It follows MySQL's <a
 * href="https://dev.mysql.com/doc/refman/8.4/en/language-structure.html">language structure</a>.
 */
public final class Lexer {
    private static final Pattern HEX = Pattern.compile("0x\\p{XDigit}++");
    private static final Pattern BITS = Pattern.compile("0b[01]++");
    private static final Pattern VERSIONED = Pattern.compile("/\\*(M?)!(\\d{5,6})?");
    private static final List<String> LONG_SYMBOLS =
            List.of("<=>", "->>", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=", "->");

    private final String sql;
    private final Syntax syntax;
    private final boolean ansiQuotes;
    private final boolean backslashEscapes;
    private final List<Hint> hints = new ArrayList<>();
    private int position;
    private int count;
    private int parameters;
    private int endOfName = -2;
    private boolean inVersionedComment;

    public Lexer(String sql, Syntax syntax) {
        this.sql = sql;
        this.syntax = syntax;
        this.ansiQuotes = syntax.sqlMode().has("ANSI_QUOTES");
        this.backslashEscapes = !syntax.sqlMode().has("NO_BACKSLASH_ESCAPES");
    }

    static QueryException syntaxError(String sql, int position) {
        String near = sql.substring(position, Math.min(sql.length(), position + 80));
        long line = 1 + sql.chars().limit(position).filter(c -> c == '\n').count();
        return new QueryException(
                ErrorCode.SYNTAX, "You have an error in your SQL syntax near '" + near + "' at line " + line);
    }

    /**
     * The next token, or null at the end.
     *
     * @throws QueryException if a quote or a comment is left open
     */
    public @Nullable Token next() {
        while (position < sql.length()) {
            if (!skipBlank()) {
                Token token = token();
                count++;
                endOfName = token.isName() ? position : endOfName;
                return token;
            }
        }
        if (inVersionedComment) {
            throw syntaxError(sql, position);
        }
        return null;
    }

    List<Hint> hints() {
        return List.copyOf(hints);
    }

    int parameterCount() {
        return parameters;
    }

    private boolean skipBlank() {
        char c = peek(0);
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            position++;
        } else if (c == '#' || (c == '-' && peek(1) == '-' && peek(2) <= ' ')) {
            int end = sql.indexOf('\n', position);
            position = end < 0 ? sql.length() : end;
        } else if (c == '/' && peek(1) == '*') {
            comment();
        } else if (inVersionedComment && c == '*' && peek(1) == '/') {
            inVersionedComment = false;
            position += 2;
        } else {
            return false;
        }
        return true;
    }

    private void comment() {
        Matcher versioned = VERSIONED.matcher(sql).region(position, sql.length());
        boolean isVersioned = versioned.lookingAt();
        if (isVersioned && applies(versioned)) {
            inVersionedComment = true;
            position = versioned.end();
            return;
        }
        int end = isVersioned ? endOfSkippedCode() : sql.indexOf("*/", position + 2);
        if (end < 0) {
            throw syntaxError(sql, position);
        }
        if (peek(2) == '+') {
            hints.add(new Hint(sql.substring(position + 3, end), count));
        }
        position = end + 2;
    }

    /** Code for another version may hold comments of its own, one level deep. */
    private int endOfSkippedCode() {
        boolean inner = false;
        for (int at = position + 2; at < sql.length(); at++) {
            if (sql.startsWith(inner ? "*/" : "/*", at)) {
                inner = !inner;
                at++;
            } else if (sql.startsWith("*/", at)) {
                return at;
            }
        }
        return -1;
    }

    private boolean applies(Matcher versioned) {
        boolean forMariaDb = !versioned.group(1).isEmpty();
        int version = versioned.group(2) == null ? 0 : Integer.parseInt(versioned.group(2));
        boolean forMySqlOnly = !forMariaDb && version >= 50700 && version <= 99999;
        return version <= syntax.version() && (syntax.mariaDb() ? !forMySqlOnly : !forMariaDb);
    }

    private Token token() {
        int start = position;
        char c = peek(0);
        if (c == '`' || (c == '"' && ansiQuotes)) {
            return token(Token.Type.QUOTED_NAME, quoted(false), start);
        } else if (c == '\'' || c == '"') {
            return token(Token.Type.STRING, quoted(backslashEscapes), start);
        } else if (peek(1) == '\'' && "xXbB".indexOf(c) >= 0) {
            position++;
            return token(c == 'x' || c == 'X' ? Token.Type.HEX : Token.Type.BITS, quoted(false), start);
        } else if (c == '@') {
            return variable();
        } else if (c == '?') {
            position++;
            return token(Token.Type.PARAMETER, Integer.toString(parameters++), start);
        } else if ((isDigit(c) || (c == '.' && isDigit(peek(1)))) && !continuesName() && skipNumber()) {
            return token(Token.Type.NUMBER, sql.substring(start, position), start);
        }
        return isWordPart(c) ? word() : symbol();
    }

    private Token variable() {
        int start = position;
        boolean system = peek(1) == '@';
        position += system ? 2 : 1;
        StringBuilder name = new StringBuilder();
        while (isWordPart(peek(0)) || peek(0) == '.') {
            name.append(sql.charAt(position++));
        }
        if ("`'\"".indexOf(peek(0)) >= 0 && (name.isEmpty() || peek(-1) == '.')) {
            name.append(quoted(false));
        }
        return token(system ? Token.Type.SYSTEM_VARIABLE : Token.Type.USER_VARIABLE, name.toString(), start);
    }

    /** Stays in place if the digits turn out to start a name. */
    private boolean skipNumber() {
        int whole = afterDigits(0);
        int length = peek(whole) == '.' ? afterDigits(whole + 1) : whole;
        if (peek(length) == 'e' || peek(length) == 'E') {
            int exponent = length + (peek(length + 1) == '-' || peek(length + 1) == '+' ? 2 : 1);
            length = isDigit(peek(exponent)) ? afterDigits(exponent) : length;
        }
        if (length == whole && isWordPart(peek(length))) {
            return false;
        }
        position += length;
        return true;
    }

    private int afterDigits(int from) {
        int offset = from;
        while (isDigit(peek(offset))) {
            offset++;
        }
        return offset;
    }

    /** In {@code t.1st}, neither the dot nor the digit starts a number. */
    private boolean continuesName() {
        return endOfName == (peek(0) == '.' ? position : position - 1) && sql.charAt(endOfName) == '.';
    }

    private Token word() {
        int start = position;
        boolean mayBeBytes = peek(0) == '0' && !continuesName();
        while (isWordPart(peek(0))) {
            position++;
        }
        String word = sql.substring(start, position);
        if (mayBeBytes && HEX.matcher(word).matches()) {
            return token(Token.Type.HEX, (word.length() % 2 == 0 ? "" : "0") + word.substring(2), start);
        } else if (mayBeBytes && BITS.matcher(word).matches()) {
            return token(Token.Type.BITS, word.substring(2), start);
        }
        return token(Token.Type.WORD, word, start);
    }

    private Token symbol() {
        int start = position++;
        if ("=><&|".indexOf(peek(0)) >= 0) {
            for (String symbol : LONG_SYMBOLS) {
                if (sql.startsWith(symbol, start)) {
                    position = start + symbol.length();
                    break;
                }
            }
        }
        return token(Token.Type.SYMBOL, sql.substring(start, position), start);
    }

    private String quoted(boolean escapes) {
        int start = position;
        char quote = sql.charAt(position++);
        StringBuilder text = new StringBuilder();
        while (position < sql.length()) {
            char c = sql.charAt(position++);
            if (c == '\\' && escapes) {
                text.append(SqlText.escaped(peek(0)));
                position++;
            } else if (c != quote) {
                text.append(c);
            } else if (peek(0) == quote) {
                text.append(sql.charAt(position++));
            } else {
                return text.toString();
            }
        }
        throw syntaxError(sql, start);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isWordPart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }

    private char peek(int offset) {
        return position + offset < sql.length() ? sql.charAt(position + offset) : '\0';
    }

    private Token token(Token.Type type, String text, int start) {
        return new Token(type, text, start, position);
    }
}
