package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what follows SET. */
final class SetParser {
    private static final List<String> LEVELS =
            List.of("READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ", "SERIALIZABLE");
    private static final Set<String> SERVER_WIDE = TokenCursor.words("GLOBAL PERSIST PERSIST_ONLY PASSWORD");
    private static final Set<String> REFUSED = TokenCursor.words("ROLE STATEMENT DEFAULT RESOURCE");

    private SetParser() {}

    static ClientStatement parse(TokenCursor in) {
        List<Assignment> assignments = new ArrayList<>();
        do {
            if (in.peek().isAny(SERVER_WIDE)
                    || (in.at(Token.Type.SYSTEM_VARIABLE)
                            && VariableName.of(in.peek().text()).global())) {
                return new ClientStatement.Write(false);
            }
            assignments.add(assignment(in));
        } while (in.accept(","));
        return new ClientStatement.SetVariables(assignments);
    }

    private static Assignment assignment(TokenCursor in) {
        boolean forSession = in.acceptAny("SESSION", "LOCAL");
        if (in.accept("TRANSACTION")) {
            return transactionMode(in, forSession);
        } else if (in.accept("NAMES")) {
            return new Assignment.Names(nameOrDefault(in), in.accept("COLLATE") ? nameOrDefault(in) : null);
        } else if (in.accept("CHARACTER", "SET") || in.accept("CHARSET")) {
            return new Assignment.ClientCharacters(nameOrDefault(in));
        } else if (in.at(Token.Type.USER_VARIABLE)) {
            return new Assignment.ToUser(in.next().text().toLowerCase(Locale.ROOT), assigned(in));
        } else if (in.peek().isAny(REFUSED)) {
            throw QueryException.notSupported("SET " + in.keyword(0));
        }
        VariableName variable = in.at(Token.Type.SYSTEM_VARIABLE)
                ? VariableName.of(in.next().text())
                : new VariableName("session", in.identifier().toLowerCase(Locale.ROOT));
        Phrase value = assigned(in);
        Token word = value.single();
        if (word == null || !word.isName() || word.is("NULL")) {
            return new Assignment.ToSystem(variable, value);
        }
        return new Assignment.ToSystem(variable, word.is("DEFAULT") ? null : Phrase.of(word.text()));
    }

    private static @Nullable String nameOrDefault(TokenCursor in) {
        return in.accept("DEFAULT") ? null : in.identifierOrString().toLowerCase(Locale.ROOT);
    }

    private static Phrase assigned(TokenCursor in) {
        if (!in.acceptAny("=", ":=")) {
            throw in.error();
        }
        return Phrase.read(in);
    }

    private static Assignment transactionMode(TokenCursor in, boolean forSession) {
        String isolation = null;
        Boolean readOnly = null;
        do {
            if (in.accept("ISOLATION", "LEVEL")) {
                isolation = LEVELS.stream()
                        .filter(level -> in.accept(level.split("-", -1)))
                        .findFirst()
                        .orElseThrow(in::error);
            } else {
                readOnly = accessMode(in);
            }
        } while (in.accept(","));
        return new Assignment.TransactionMode(isolation, readOnly, forSession);
    }

    /** True for READ ONLY. */
    static boolean accessMode(TokenCursor in) {
        if (in.accept("READ", "ONLY")) {
            return true;
        }
        in.expect("READ", "WRITE");
        return false;
    }
}
