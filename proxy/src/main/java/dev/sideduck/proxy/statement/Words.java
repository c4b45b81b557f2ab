package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.sql.Statement;
import java.util.List;
import java.util.Locale;

/** Steps through the tokens of a statement whose grammar is simple. */
final class Words {
    private static final int QUOTED_CHARACTERS = 80;

    private final String sql;
    private final List<Token> tokens;
    private int position;

    Words(Statement statement) {
        this.sql = statement.tokens().sql();
        this.tokens = statement.tokens().list();
    }

    boolean atEnd() {
        return position == tokens.size();
    }

    boolean at(String word) {
        return !atEnd() && tokens.get(position).is(word);
    }

    boolean at(Token.Type type) {
        return !atEnd() && tokens.get(position).type() == type;
    }

    /** Skips these words if they all come next. */
    boolean accept(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (position + i >= tokens.size() || !tokens.get(position + i).is(words[i])) {
                return false;
            }
        }
        position += words.length;
        return true;
    }

    boolean acceptAny(String... alternatives) {
        for (String word : alternatives) {
            if (accept(word)) {
                return true;
            }
        }
        return false;
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw syntaxError();
        }
    }

    void expectEnd() {
        if (!atEnd()) {
            throw syntaxError();
        }
    }

    Token next() {
        if (atEnd()) {
            throw syntaxError();
        }
        return tokens.get(position++);
    }

    /** The next word in upper case, or nothing if something else comes next. */
    String keyword() {
        return at(Token.Type.WORD) ? next().text().toUpperCase(Locale.ROOT) : "";
    }

    String name() {
        if (!at(Token.Type.WORD) && !at(Token.Type.QUOTED_NAME)) {
            throw syntaxError();
        }
        return next().text();
    }

    String nameOrString() {
        return at(Token.Type.STRING) ? next().text() : name();
    }

    /** The tokens up to the end, or to a comma outside parentheses. */
    List<Token> expression() {
        int start = position;
        for (int depth = 0; !atEnd() && (depth > 0 || !at(",")); position++) {
            depth += at("(") ? 1 : at(")") ? -1 : 0;
            if (depth < 0) {
                throw syntaxError();
            }
        }
        if (position == start) {
            throw syntaxError();
        }
        return tokens.subList(start, position);
    }

    /** The tokens as they were written, without the comments between them. */
    String text(List<Token> part) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < part.size(); i++) {
            Token token = part.get(i);
            text.append(i > 0 && part.get(i - 1).end() < token.start() ? " " : "");
            text.append(sql, token.start(), token.end());
        }
        return text.toString();
    }

    /** The text from the next token on. */
    String rest() {
        return atEnd() ? "" : sql.substring(tokens.get(position).start());
    }

    /** The text from this token to the last one that was read. */
    String since(Token first) {
        return sql.substring(first.start(), tokens.get(position - 1).end());
    }

    QueryException syntaxErrorAtStart() {
        position = 0;
        return syntaxError();
    }

    QueryException syntaxError() {
        String rest = rest();
        return new QueryException(
                ErrorCode.SYNTAX,
                "You have an error in your SQL syntax near '"
                        + rest.substring(0, Math.min(rest.length(), QUOTED_CHARACTERS)) + "'");
    }
}
