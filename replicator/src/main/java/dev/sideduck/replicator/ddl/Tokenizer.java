package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.SqlText;
import dev.sideduck.replicator.ddl.Token.Kind;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a statement as the server did, one token at a time, so that a huge one costs no memory. */
final class Tokenizer {
    private static final String NO_NAME_FOLLOWS = "(?![\\w$\\x80-\\x{10FFFF}])";
    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?" + NO_NAME_FOLLOWS);
    private static final Pattern BYTES = Pattern.compile("0x(\\p{XDigit}++)" + NO_NAME_FOLLOWS
            + "|[xX]'(\\p{XDigit}*+)'|0b([01]++)" + NO_NAME_FOLLOWS + "|[bB]'([01]*+)'");
    private static final Pattern VERSIONED_COMMENT = Pattern.compile("/\\*(M?)!(\\d{5,6})?");

    private final String sql;
    private final SourceServer server;
    private final boolean ansiQuotes;
    private final boolean backslashEscapes;
    private int at;
    private boolean inVersionedComment;
    private int endOfName = -1;
    private int endOfDot = -1;

    Tokenizer(LoggedStatement statement, SourceServer server) {
        this.sql = statement.sql();
        this.server = server;
        this.ansiQuotes = SqlMode.ANSI_QUOTES.isOn(statement);
        this.backslashEscapes = !SqlMode.NO_BACKSLASH_ESCAPES.isOn(statement);
    }

    Token next() {
        skipBlanks();
        Token token = at < sql.length() ? read(sql.charAt(at)) : new Token(Kind.END, "", at, at);
        at = token.end();
        if (token.isName()) {
            endOfName = at;
        } else if (token.is(".")) {
            endOfDot = at;
        }
        return token;
    }

    private Token read(char first) {
        if (first == '`' || (first == '"' && ansiQuotes)) {
            return quoted(Kind.QUOTED_NAME, at, false);
        }
        if (first == '\'' || first == '"') {
            return quoted(Kind.STRING, at, backslashEscapes);
        }
        if ((first == 'N' || first == 'n') && sql.startsWith("'", at + 1)) {
            return quoted(Kind.STRING, at + 1, backslashEscapes);
        }
        // In a.1e3 the digits are a name.
        if (at != endOfDot && (first != '.' || at != endOfName)) {
            Matcher bytes = matcher(BYTES);
            if ("0xXbB".indexOf(first) >= 0 && bytes.lookingAt()) {
                return new Token(Kind.BYTES, hexDigits(bytes), at, bytes.end());
            }
            Matcher number = matcher(NUMBER);
            if (number.lookingAt()) {
                return new Token(Kind.NUMBER, number.group(), at, number.end());
            }
        }
        int end = at;
        while (end < sql.length() && isNamePart(sql.charAt(end))) {
            end++;
        }
        return end == at
                ? new Token(Kind.SYMBOL, String.valueOf(first), at, at + 1)
                : new Token(Kind.WORD, sql.substring(at, end), at, end);
    }

    private Token quoted(Kind kind, int quote, boolean escapes) {
        int end = SqlText.endOfQuoted(sql, quote, escapes);
        return new Token(kind, SqlText.unquote(sql.substring(quote, end), escapes), at, end);
    }

    private static String hexDigits(Matcher bytes) {
        String hex = bytes.group(1) != null ? bytes.group(1) : bytes.group(2);
        if (hex != null) {
            return "0".repeat(hex.length() % 2) + hex.toUpperCase(Locale.ROOT);
        }
        String bits = bytes.group(3) != null ? bytes.group(3) : bytes.group(4);
        String padded = "0".repeat(-bits.length() & 7) + bits;
        StringBuilder digits = new StringBuilder();
        for (int i = 0; i < padded.length(); i += 4) {
            digits.append(new BigInteger(padded.substring(i, i + 4), 2).toString(16));
        }
        return digits.toString().toUpperCase(Locale.ROOT);
    }

    private static boolean isNamePart(char c) {
        return c >= 0x80 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
    }

    private void skipBlanks() {
        while (at < sql.length()) {
            if (sql.charAt(at) <= ' ') {
                at++;
            } else if (sql.charAt(at) == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                at = after("\n", at);
            } else if (sql.startsWith("/*", at)) {
                skipCommentOrItsOpening();
            } else if (inVersionedComment && sql.startsWith("*/", at)) {
                inVersionedComment = false;
                at += 2;
            } else {
                return;
            }
        }
    }

    private void skipCommentOrItsOpening() {
        Matcher opening = matcher(VERSIONED_COMMENT);
        if (opening.lookingAt() && isObeyed(opening)) {
            inVersionedComment = true;
            at = opening.end();
        } else {
            at = after("*/", at + 2);
        }
    }

    private boolean isObeyed(Matcher opening) {
        boolean forMariaDb = !opening.group(1).isEmpty();
        int version = opening.group(2) == null ? 0 : Integer.parseInt(opening.group(2));
        boolean forMySql = !forMariaDb && version >= 50700 && version <= 99999;
        return version <= server.version() && (server.mariaDb() ? !forMySql : !forMariaDb);
    }

    private int after(String terminator, int from) {
        int found = sql.indexOf(terminator, from);
        return found < 0 ? sql.length() : found + terminator.length();
    }

    private Matcher matcher(Pattern pattern) {
        return pattern.matcher(sql).region(at, sql.length());
    }
}
