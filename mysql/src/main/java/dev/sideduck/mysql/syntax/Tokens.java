package dev.sideduck.mysql.syntax;

import dev.sideduck.mysql.error.QueryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A statement as MySQL's lexer sees it: without comments, and with versioned comments opened or dropped. */
public record Tokens(String sql, List<Token> list, List<Hint> optimizerHints, int parameterCount) {
    public static final int MAX_TOKENS = 500_000;
    private static final Pattern HINT = Pattern.compile("(\\w++)\\s*+(\\([^)]*+\\)?)?");

    /** Splits the whole statement, leaving out the semicolons that end it. */
    public static Tokens of(String sql, Syntax syntax) {
        Tokens tokens = first(MAX_TOKENS + 1, sql, syntax);
        if (tokens.list.size() > MAX_TOKENS) {
            throw QueryException.notSupported("a statement of more than " + MAX_TOKENS + " tokens");
        }
        return tokens;
    }

    /** Like {@link #of}, but stops after so many tokens. */
    public static Tokens first(int limit, String sql, Syntax syntax) {
        Lexer lexer = new Lexer(sql, syntax);
        List<Token> tokens = new ArrayList<>();
        Token token = lexer.next();
        while (token != null && tokens.size() < limit) {
            tokens.add(token);
            token = lexer.next();
        }
        while (token == null
                && !tokens.isEmpty()
                && tokens.get(tokens.size() - 1).is(";")) {
            tokens.remove(tokens.size() - 1);
        }
        return new Tokens(sql, Collections.unmodifiableList(tokens), lexer.hints(), lexer.parameterCount());
    }

    /** The names of the optimizer hints. */
    public Set<String> hints() {
        return optimizerHints.isEmpty()
                ? Set.of()
                : optimizerHints.stream()
                        .flatMap(hint -> HINT.matcher(hint.text()).results())
                        .map(hint -> hint.group(1).toUpperCase(Locale.ROOT))
                        .collect(Collectors.toUnmodifiableSet());
    }
}
