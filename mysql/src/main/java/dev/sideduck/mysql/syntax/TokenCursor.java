package dev.sideduck.mysql.syntax;

import dev.sideduck.mysql.error.QueryException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** A parser's place in a statement's tokens. What does not fit throws MySQL's syntax error. */
public final class TokenCursor {
    public static final int MAX_NESTING = 200;

    /** The reserved words that could otherwise be taken for a name or an alias. */
    private static final Set<String> RESERVED = words("""
            ALL AND AS ASC BETWEEN BINARY BY CASE COLLATE CROSS DEFAULT DESC DISTINCT DISTINCTROW DIV DUAL ELSE EXCEPT \
            EXISTS FALSE FETCH FOR FORCE FROM GROUP HAVING IGNORE IN INDEX INNER INTERSECT INTERVAL INTO IS JOIN KEY \
            LATERAL LEFT LIKE LIMIT LOCK MATCH MOD NATURAL NOT NULL ON OR ORDER OUTER OVER PARTITION PROCEDURE RANGE \
            REGEXP RIGHT RLIKE SELECT SEPARATOR SET STRAIGHT_JOIN TABLE THEN TRUE UNION USE USING VALUES WHEN WHERE \
            WINDOW WITH XOR""");

    private static final Set<String> QUERY_STARTS = words("SELECT WITH TABLE VALUES");
    private static final Set<String> QUERY_CONTINUATIONS = words("UNION EXCEPT INTERSECT ORDER LIMIT )");

    private final String sql;
    private final List<Token> tokens;
    private final Token end;
    private final int[] closers;
    private int position;
    private int depth;

    public TokenCursor(Tokens statement) {
        this(statement.sql(), statement.list());
    }

    /** Over some of the statement's tokens. */
    public TokenCursor(String sql, List<Token> tokens) {
        this.sql = sql;
        this.tokens = tokens;
        end = new Token(Token.Type.SYMBOL, "", sql.length(), sql.length());
        closers = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            int nesting = tokens.get(i).nesting();
            if (nesting > 0) {
                open.push(i);
                checkNesting(open.size());
            } else if (nesting < 0 && !open.isEmpty()) {
                closers[open.pop()] = i;
            }
        }
    }

    public static Set<String> words(String spaceSeparated) {
        return Set.of(spaceSeparated.split(" ", -1));
    }

    public Token peek() {
        return peek(0);
    }

    /** Looks back if negative. Past either end, it gives a symbol without text. */
    public Token peek(int ahead) {
        return position + ahead >= 0 && position + ahead < tokens.size() ? tokens.get(position + ahead) : end;
    }

    public Token next() {
        if (atEnd()) {
            throw error();
        }
        return tokens.get(position++);
    }

    public boolean atEnd() {
        return position >= tokens.size();
    }

    /** The keyword or symbol that is so far ahead, in upper case; empty for any other token. */
    public String keyword(int ahead) {
        return peek(ahead).keyword();
    }

    public boolean at(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    public boolean at(Token.Type type) {
        return !atEnd() && peek(0).type() == type;
    }

    /** Moves past the words if they all come next. */
    public boolean accept(String... words) {
        boolean found = at(words);
        position += found ? words.length : 0;
        return found;
    }

    public void expect(String... words) {
        if (!accept(words)) {
            throw error();
        }
    }

    public void expectEnd() {
        if (!atEnd()) {
            throw error();
        }
    }

    /** Moves past the first of the alternatives that comes next. */
    public boolean acceptAny(String... alternatives) {
        for (String word : alternatives) {
            if (accept(word)) {
                return true;
            }
        }
        return false;
    }

    /** Moves past one of the words and returns it; empty if none comes next. */
    public String acceptOneOf(Set<String> words) {
        String word = keyword(0);
        if (!words.contains(word)) {
            return "";
        }
        position++;
        return word;
    }

    public String expectOneOf(Set<String> words) {
        String word = acceptOneOf(words);
        if (word.isEmpty()) {
            throw error();
        }
        return word;
    }

    public Token expect(Token.Type type) {
        if (peek(0).type() != type) {
            throw error();
        }
        return next();
    }

    public void skipAll(Set<String> words) {
        while (peek(0).isAny(words)) {
            position++;
        }
    }

    /** Moves past the next such word, or to the end. */
    public void skipPast(String word) {
        while (!atEnd() && !accept(word)) {
            position++;
        }
    }

    /** Moves past one token, or past a parenthesis and all that it holds. */
    public void skipBalanced() {
        if (at(")") || (at("(") && closers[position] == 0)) {
            throw error();
        }
        position = at("(") ? closers[position] : position;
        next();
    }

    /** Moves up to the end, or to a comma or a closing parenthesis of this level, and gives the tokens on the way. */
    public List<Token> listElement() {
        int start = position;
        do {
            if (at(",")) {
                throw error();
            }
            skipBalanced();
        } while (!atEnd() && !at(",") && !at(")"));
        return tokensSince(start);
    }

    public void refuse(String... words) {
        if (at(words)) {
            throw QueryException.notSupported(String.join(" ", words));
        }
    }

    public boolean atName() {
        Token token = peek(0);
        return token.isName() && !RESERVED.contains(keyword(0)) && !token.is("$$");
    }

    public String name() {
        if (!atName()) {
            throw error();
        }
        return next().text();
    }

    /** A name where a reserved word will do too: after a dot, or in a statement that the server has accepted. */
    public String identifier() {
        return peek(0).isName() ? next().text() : name();
    }

    public String nameOrString() {
        return peek(0).type() == Token.Type.STRING ? next().text() : name();
    }

    public String identifierOrString() {
        return peek(0).type() == Token.Type.STRING ? next().text() : identifier();
    }

    /** The name of a character set or a collation, in lower case. */
    public String charsetName() {
        return accept("BINARY") ? "binary" : nameOrString().toLowerCase(Locale.ROOT);
    }

    /** Whether a query starts so far ahead, as opposed to an expression or a join that starts with a subquery. */
    public boolean atQuery(int ahead) {
        if (!peek(ahead).is("(")) {
            return QUERY_STARTS.contains(keyword(ahead));
        }
        int closer = closers[position + ahead];
        return closer > 0 && QUERY_CONTINUATIONS.contains(keyword(closer + 1 - position)) && atQuery(ahead + 1);
    }

    /** Whether parentheses with several expressions come next. */
    public boolean atList() {
        if (!at("(") || atQuery(1)) {
            return false;
        }
        for (int i = position + 1; i < closers[position]; i = Math.max(i, closers[i]) + 1) {
            if (tokens.get(i).is(",")) {
                return true;
            }
        }
        return false;
    }

    public <T> List<T> commaSeparated(Supplier<T> element) {
        List<T> list = new ArrayList<>();
        do {
            list.add(element.get());
        } while (accept(","));
        return list;
    }

    public <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    /** Runs a rule that can contain itself. */
    public <T> T nested(Supplier<T> rule) {
        checkNesting(++depth);
        T result = rule.get();
        depth--;
        return result;
    }

    public int position() {
        return position;
    }

    public void moveTo(int newPosition) {
        position = newPosition;
    }

    public List<Token> tokensSince(int start) {
        return tokens.subList(start, position);
    }

    public String textSince(int start) {
        return sql.substring(tokens.get(start).start(), tokens.get(position - 1).end());
    }

    /** The tokens as they were written, with one space for whatever stood between two of them. */
    public String text(List<Token> part) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < part.size(); i++) {
            Token token = part.get(i);
            text.append(i > 0 && part.get(i - 1).end() < token.start() ? " " : "");
            text.append(sql, token.start(), token.end());
        }
        return text.toString();
    }

    /** The text from the next token on. */
    public String rest() {
        return sql.substring(peek(0).start());
    }

    public QueryException error() {
        return Lexer.syntaxError(sql, peek(0).start());
    }

    public static void checkNesting(int depth) {
        if (depth > MAX_NESTING) {
            throw QueryException.notSupported("a query nested more than " + MAX_NESTING + " levels deep");
        }
    }
}
