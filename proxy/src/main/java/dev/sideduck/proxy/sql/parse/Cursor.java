package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** The parsers' place in a statement's tokens. */
final class Cursor {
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

    Cursor(Tokens statement) {
        sql = statement.sql();
        tokens = statement.list();
        end = new Token(Token.Type.SYMBOL, "", sql.length(), sql.length());
        closers = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).is("(")) {
                open.push(i);
                Limits.checkNesting(open.size());
            } else if (tokens.get(i).is(")") && !open.isEmpty()) {
                closers[open.pop()] = i;
            }
        }
    }

    static Set<String> words(String spaceSeparated) {
        return Set.of(spaceSeparated.split(" ", -1));
    }

    Token peek(int ahead) {
        return position + ahead < tokens.size() ? tokens.get(position + ahead) : end;
    }

    Token next() {
        if (atEnd()) {
            throw error();
        }
        return tokens.get(position++);
    }

    boolean atEnd() {
        return position >= tokens.size();
    }

    /** The keyword or symbol that is so far ahead, in upper case; empty for any other token. */
    String keyword(int ahead) {
        Token token = peek(ahead);
        return token.type() == Token.Type.WORD || token.type() == Token.Type.SYMBOL
                ? token.text().toUpperCase(Locale.ROOT)
                : "";
    }

    boolean at(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    /** Moves past the words if they all come next. */
    boolean accept(String... words) {
        boolean found = at(words);
        position += found ? words.length : 0;
        return found;
    }

    void expect(String... words) {
        if (!accept(words)) {
            throw error();
        }
    }

    /** Moves past one of the words and returns it; empty if none comes next. */
    String acceptOneOf(Set<String> words) {
        String word = keyword(0);
        if (!words.contains(word)) {
            return "";
        }
        position++;
        return word;
    }

    String expectOneOf(Set<String> words) {
        String word = acceptOneOf(words);
        if (word.isEmpty()) {
            throw error();
        }
        return word;
    }

    Token expect(Token.Type type) {
        if (peek(0).type() != type) {
            throw error();
        }
        return next();
    }

    void refuse(String... words) {
        if (at(words)) {
            throw QueryException.notSupported(String.join(" ", words));
        }
    }

    boolean atName() {
        Token token = peek(0);
        return token.isName() && !RESERVED.contains(keyword(0)) && !token.is("$$");
    }

    String name() {
        if (!atName()) {
            throw error();
        }
        return next().text();
    }

    /** After a dot, a reserved word is a name too. */
    String nameAfterDot() {
        return peek(0).isName() ? next().text() : name();
    }

    String nameOrString() {
        return peek(0).type() == Token.Type.STRING ? next().text() : name();
    }

    /** The name of a character set or a collation, in lower case. */
    String charsetName() {
        return accept("BINARY") ? "binary" : nameOrString().toLowerCase(Locale.ROOT);
    }

    /** Whether a query starts so far ahead, as opposed to an expression or a join that starts with a subquery. */
    boolean atQuery(int ahead) {
        if (!peek(ahead).is("(")) {
            return QUERY_STARTS.contains(keyword(ahead));
        }
        int closer = closers[position + ahead];
        return closer > 0 && QUERY_CONTINUATIONS.contains(keyword(closer + 1 - position)) && atQuery(ahead + 1);
    }

    /** Whether parentheses with several expressions come next. */
    boolean atList() {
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

    <T> List<T> commaSeparated(Supplier<T> element) {
        List<T> list = new ArrayList<>();
        do {
            list.add(element.get());
        } while (accept(","));
        return list;
    }

    <T> T parenthesized(Supplier<T> content) {
        expect("(");
        T result = content.get();
        expect(")");
        return result;
    }

    /** Runs a rule that can contain itself. */
    <T> T nested(Supplier<T> rule) {
        Limits.checkNesting(++depth);
        T result = rule.get();
        depth--;
        return result;
    }

    int position() {
        return position;
    }

    List<Token> tokensSince(int start) {
        return tokens.subList(start, position);
    }

    String textSince(int start) {
        return sql.substring(tokens.get(start).start(), tokens.get(position - 1).end());
    }

    QueryException error() {
        return Scanner.syntaxError(sql, peek(0).start());
    }
}
