package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SqlText;
import dev.sideduck.proxy.sql.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into tokens, as the session's {@code sql_mode} and the source's version require. */
final class Scanner {
    private static final int MAX_TOKENS = 500_000;
    private static final Pattern NUMBER = Pattern.compile("(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
    private static final Pattern HEX = Pattern.compile("0x\\p{XDigit}++");
    private static final Pattern BITS = Pattern.compile("0b[01]++");
    private static final Pattern VERSIONED = Pattern.compile("/\\*(M?)!(\\d{5,6})?");
    private static final Pattern HINT = Pattern.compile("(\\w++)\\s*+(\\([^)]*+\\)?)?");
    private static final List<String> LONG_SYMBOLS =
            List.of("<=>", "->>", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=", "->");

    private final String sql;
    private final Settings settings;
    private final List<Token> tokens = new ArrayList<>();
    private final Set<String> hints = new HashSet<>();
    private int position;
    private int parameters;
    private boolean inVersionedComment;

    Scanner(String sql, Settings settings) {
        this.sql = sql;
        this.settings = settings;
    }

    static QueryException syntaxError(String sql, int position) {
        String near = sql.substring(position, Math.min(sql.length(), position + 80));
        long line = 1 + sql.chars().limit(position).filter(c -> c == '\n').count();
        return new QueryException(
                ErrorCode.SYNTAX, "You have an error in your SQL syntax near '" + near + "' at line " + line);
    }

    Tokens scan() {
        while (position < sql.length()) {
            if (!skipBlank()) {
                token();
            }
        }
        if (inVersionedComment) {
            throw syntaxError(sql, position);
        }
        while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
            tokens.remove(tokens.size() - 1);
        }
        return new Tokens(sql, List.copyOf(tokens), Set.copyOf(hints), parameters);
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
        if (versioned.lookingAt() && applies(versioned)) {
            inVersionedComment = true;
            position = versioned.end();
            return;
        }
        int end = sql.indexOf("*/", position + 2);
        if (end < 0) {
            throw syntaxError(sql, position);
        }
        if (peek(2) == '+') {
            Matcher hint = HINT.matcher(sql).region(position, end);
            while (hint.find()) {
                hints.add(hint.group(1).toUpperCase(Locale.ROOT));
            }
        }
        position = end + 2;
    }

    private boolean applies(Matcher versioned) {
        boolean forMariaDb = !versioned.group(1).isEmpty();
        int version = versioned.group(2) == null ? 0 : Integer.parseInt(versioned.group(2));
        boolean forMySqlOnly = !forMariaDb && version >= 50700 && version <= 99999;
        return version <= settings.version() && (settings.mariaDb() ? !forMySqlOnly : !forMariaDb);
    }

    private void token() {
        int start = position;
        char c = peek(0);
        if (c == '`' || (c == '"' && settings.sqlMode().has("ANSI_QUOTES"))) {
            add(Token.Type.QUOTED_NAME, quoted(false), start);
        } else if (c == '\'' || c == '"') {
            add(Token.Type.STRING, quoted(!settings.sqlMode().has("NO_BACKSLASH_ESCAPES")), start);
        } else if (peek(1) == '\'' && "xXbB".indexOf(c) >= 0) {
            position++;
            add(c == 'x' || c == 'X' ? Token.Type.HEX : Token.Type.BITS, quoted(false), start);
        } else if (c == '@') {
            variable();
        } else if (c == '?') {
            position++;
            add(Token.Type.PARAMETER, Integer.toString(parameters++), start);
        } else if (!number()) {
            wordOrSymbol();
        }
    }

    private void variable() {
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
        add(system ? Token.Type.SYSTEM_VARIABLE : Token.Type.USER_VARIABLE, name.toString(), start);
    }

    private boolean number() {
        char c = peek(0);
        if ((c != '.' && (c < '0' || c > '9')) || continuesName()) {
            return false;
        }
        int start = position;
        Matcher number = NUMBER.matcher(sql).region(start, sql.length());
        if (!number.lookingAt()) {
            return false;
        }
        boolean digitsOnly = number.group(2) == null && number.group(1).indexOf('.') < 0;
        if (digitsOnly && isWordPart(peek(number.end() - start))) {
            return false;
        }
        position = number.end();
        add(Token.Type.NUMBER, number.group(), start);
        return true;
    }

    /** In {@code t.1st}, neither the dot nor the digit starts a number. */
    private boolean continuesName() {
        int last = tokens.size() - (peek(0) == '.' ? 1 : 2);
        int end = peek(0) == '.' ? position : position - 1;
        return last >= 0 && tokens.get(last).isName() && tokens.get(last).end() == end && sql.charAt(end) == '.';
    }

    private void wordOrSymbol() {
        int start = position;
        while (isWordPart(peek(0))) {
            position++;
        }
        if (position == start) {
            String symbol = LONG_SYMBOLS.stream()
                    .filter(candidate -> sql.startsWith(candidate, start))
                    .findFirst()
                    .orElse(sql.substring(start, start + 1));
            position += symbol.length();
            add(Token.Type.SYMBOL, symbol, start);
            return;
        }
        String word = sql.substring(start, position);
        if (word.startsWith("0x") && HEX.matcher(word).matches()) {
            add(Token.Type.HEX, (word.length() % 2 == 0 ? "" : "0") + word.substring(2), start);
        } else if (word.startsWith("0b") && BITS.matcher(word).matches()) {
            add(Token.Type.BITS, word.substring(2), start);
        } else {
            add(Token.Type.WORD, word, start);
        }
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

    private static boolean isWordPart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }

    private char peek(int offset) {
        return position + offset < sql.length() ? sql.charAt(position + offset) : '\0';
    }

    private void add(Token.Type type, String text, int start) {
        if (tokens.size() == MAX_TOKENS) {
            throw QueryException.notSupported("a statement of more than " + MAX_TOKENS + " tokens");
        }
        tokens.add(new Token(type, text, start, position));
    }
}
