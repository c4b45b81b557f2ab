package dev.sideduck.replicator.ddl;

import dev.sideduck.replicator.ddl.Token.Kind;
import java.math.BigDecimal;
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

    record Now() implements Literal {}

    record Expression(String sql) implements Literal {}

    static Literal of(List<Token> written, String sql) {
        int last = written.size() - 1;
        List<Token> tokens = written.get(0).is("(") ? written.subList(1, last) : written;
        Token first = tokens.get(0);
        List<Token> rest = tokens.subList(1, tokens.size());
        Token end = tokens.get(tokens.size() - 1);
        if (tokens.stream().allMatch(token -> token.kind() == Kind.STRING)) {
            return new Chars(tokens.stream().map(Token::value).collect(Collectors.joining()), "");
        }
        if (first.kind() == Kind.WORD
                && rest.size() == 1
                && end.kind() == Kind.STRING
                && first.value().startsWith("_")) {
            return new Chars(end.value(), first.value().substring(1).toLowerCase(Locale.ROOT));
        }
        if (end.kind() == Kind.NUMBER && (rest.isEmpty() || (rest.size() == 1 && (first.is("-") || first.is("+"))))) {
            BigDecimal value = new BigDecimal(end.value());
            return new Numeral(
                    first.is("-") ? value.negate() : value,
                    end.value().toLowerCase(Locale.ROOT).contains("e"));
        }
        if (rest.isEmpty() && first.kind() == Kind.BYTES) {
            return new Bytes(first.value());
        }
        if (rest.isEmpty() && (first.is("TRUE") || first.is("FALSE"))) {
            return new Numeral(first.is("TRUE") ? BigDecimal.ONE : BigDecimal.ZERO, false);
        }
        if (rest.isEmpty() && first.is("NULL")) {
            return new Null();
        }
        return written.get(0).isAny(NOW_WORDS) ? new Now() : new Expression(sql.substring(first.start(), end.end()));
    }
}
