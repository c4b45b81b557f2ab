package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression in a statement that is not a query. */
public record Phrase(String sql, List<Token> tokens) {
    static Phrase read(TokenCursor in) {
        List<Token> tokens = in.listElement();
        return new Phrase(in.text(tokens), tokens);
    }

    static Phrase of(String text) {
        return new Phrase(text, List.of(new Token(Token.Type.STRING, text, 0, 0)));
    }

    /** Its token, if it has just one. */
    public @Nullable Token single() {
        return tokens.size() == 1 ? tokens.get(0) : null;
    }
}
