package dev.sideduck.proxy.sql.parse;

import dev.sideduck.proxy.sql.Settings;
import java.util.List;
import java.util.Set;

/** A statement as MySQL's lexer sees it: without comments, and with versioned comments opened or dropped. */
public record Tokens(String sql, List<Token> list, Set<String> hints, int parameterCount) {
    public static Tokens of(String sql, Settings settings) {
        return new Scanner(sql, settings).scan();
    }
}
