package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Lexer;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;

/**
 * A logged statement's tokens, as far as they can be read. Its first words alone often show that it does not matter.
 *
 * @param whole false if it is too long, nests too deeply, or holds code in another language
 */
record LoggedTokens(TokenCursor cursor, boolean whole) {
    private static final int MAX_TOKENS_OF_A_WRITE = 50_000;

    static LoggedTokens of(LoggedSession session) {
        Lexer lexer = new Lexer(session.statement().sql(), session.syntax());
        List<Token> tokens = new ArrayList<>();
        try {
            Token token = lexer.next();
            int limit = token != null && token.isAny(LoggedWrites.VERBS) ? MAX_TOKENS_OF_A_WRITE : Tokens.MAX_TOKENS;
            int depth = 0;
            while (token != null && tokens.size() < limit && depth < TokenCursor.MAX_NESTING) {
                tokens.add(token);
                depth = Math.max(0, depth + token.nesting());
                token = lexer.next();
            }
            while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";")) {
                tokens.remove(tokens.size() - 1);
            }
            return new LoggedTokens(session.cursor(tokens), token == null);
        } catch (QueryException unreadable) {
            return new LoggedTokens(session.cursor(tokens), false);
        }
    }

    /** The cursor, for a statement of which any word may matter. */
    TokenCursor requireWhole() {
        if (!whole) {
            throw NotInPlaceException.unknownSyntax();
        }
        return cursor;
    }
}
