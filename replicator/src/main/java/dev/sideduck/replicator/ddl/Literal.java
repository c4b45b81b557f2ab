package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** A default or a label as a statement writes it. */
sealed interface Literal {
    Set<String> NOW_WORDS = Set.of("NOW", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP");

    record Null() implements Literal {}

    /** An approximate number is one written with an exponent. */
    record Numeral(BigDecimal value, boolean approximate) implements Literal {}

    /** The character set is empty unless an introducer names it. */
    record Chars(String text, String charset) implements Literal {}

    record Bytes(String hex) implements Literal {}

    /** The digits are those written in its parentheses, or -1. */
    record Now(int digits) implements Literal {}

    record Expression(String sql) implements Literal {}

    /** Reads a literal, a call or an expression in parentheses. */
    static Literal read(TokenCursor in) {
        int start = in.position();
        in.acceptAny("-", "+");
        Token first = in.peek();
        in.skipBalanced();
        if (first.type() == Token.Type.WORD && (in.at("(") || in.at(Token.Type.HEX) || in.at(Token.Type.BITS))) {
            in.skipBalanced();
        }
        while (in.at(Token.Type.STRING)) {
            in.next();
        }
        return of(in.tokensSince(start), in);
    }

    private static boolean isIntroducer(Token word) {
        return word.is("N") || word.text().startsWith("_");
    }

    private static Literal of(List<Token> written, TokenCursor in) {
        int last = written.size() - 1;
        List<Token> tokens = written.get(0).is("(") ? written.subList(1, last) : written;
        Token first = tokens.get(0);
        List<Token> rest = tokens.subList(1, tokens.size());
        Token end = tokens.get(tokens.size() - 1);
        if (tokens.stream().allMatch(token -> token.type() == Token.Type.STRING)) {
            return new Chars(tokens.stream().map(Token::text).collect(Collectors.joining()), "");
        }
        if (first.type() == Token.Type.WORD
                && rest.size() == 1
                && end.type() == Token.Type.STRING
                && isIntroducer(first)) {
            return new Chars(
                    end.text(),
                    first.is("N") ? "utf8mb3" : first.text().substring(1).toLowerCase(Locale.ROOT));
        }
        if (end.type() == Token.Type.NUMBER
                && (rest.isEmpty() || (rest.size() == 1 && (first.is("-") || first.is("+"))))) {
            BigDecimal value = new BigDecimal(end.text());
            return new Numeral(
                    first.is("-") ? value.negate() : value,
                    end.text().toLowerCase(Locale.ROOT).contains("e"));
        }
        if (rest.isEmpty() && first.type() == Token.Type.HEX) {
            return new Bytes(first.text().toUpperCase(Locale.ROOT));
        }
        if (rest.isEmpty() && first.type() == Token.Type.BITS) {
            String hex = new BigInteger("1" + "0".repeat(-first.text().length() & 7) + first.text(), 2).toString(16);
            return new Bytes(hex.substring(1).toUpperCase(Locale.ROOT));
        }
        if (rest.isEmpty() && (first.is("TRUE") || first.is("FALSE"))) {
            return new Numeral(first.is("TRUE") ? BigDecimal.ONE : BigDecimal.ZERO, false);
        }
        if (rest.isEmpty() && first.is("NULL")) {
            return new Null();
        }
        return written.get(0).isAny(NOW_WORDS)
                ? new Now(written.size() == 4 ? Integer.parseInt(written.get(2).text()) : -1)
                : new Expression(in.text(tokens));
    }
}
