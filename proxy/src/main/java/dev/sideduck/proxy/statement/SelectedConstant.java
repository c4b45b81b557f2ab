package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.parse.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An integer, a system variable or a function of the connection, as pools and drivers select them all the time. */
public record SelectedConstant(Token token, String label) {
    private static final int MAX_DIGITS = 18;
    private static final Set<String> FUNCTIONS =
            TokenCursor.words("DATABASE SCHEMA USER CURRENT_USER VERSION CONNECTION_ID");

    /** The select list; empty if the query is anything more than such constants. */
    static List<SelectedConstant> listOf(Statement query) {
        List<Token> tokens = query.tokens().list();
        if (tokens.size() < 2
                || !tokens.get(0).is("SELECT")
                || !isConstant(tokens.get(1))
                || !query.hints().isEmpty()) {
            return List.of();
        }
        TokenCursor in = new TokenCursor(query.tokens());
        in.next();
        List<SelectedConstant> constants = new ArrayList<>();
        do {
            int start = in.position();
            if (!isConstant(in.peek())) {
                return List.of();
            }
            Token token = in.next();
            if ((token.type() == Token.Type.WORD && !in.accept("(", ")"))
                    || (in.at("AS") && !in.peek(1).isName())) {
                return List.of();
            }
            constants.add(new SelectedConstant(token, in.accept("AS") ? in.identifier() : in.textSince(start)));
        } while (in.accept(","));
        in.accept("FROM", "DUAL");
        boolean oneRow = in.at("LIMIT")
                && in.peek(1).type() == Token.Type.NUMBER
                && in.peek(1).text().equals("1");
        return in.position() + (oneRow ? 2 : 0) == tokens.size() ? constants : List.of();
    }

    public static boolean isSmallInteger(Token token) {
        return token.type() == Token.Type.NUMBER
                && token.text().length() <= MAX_DIGITS
                && token.text().chars().allMatch(Character::isDigit);
    }

    private static boolean isConstant(Token token) {
        return token.type() == Token.Type.SYSTEM_VARIABLE || isSmallInteger(token) || token.isAny(FUNCTIONS);
    }
}
