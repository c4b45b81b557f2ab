package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Lexer;
import dev.sideduck.mysql.syntax.Token;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The last resort for a statement that cannot be read: any table that it names may have changed, or be new. */
final class UnreadStatement {
    private static final Set<String> BEFORE_NEW_NAME = Set.of("TABLE", "VIEW", "EXISTS", "TO", "RENAME");

    private UnreadStatement() {}

    static List<SchemaChange> copyMentioned(LoggedSession session, TrackedSchemas tracked) {
        Set<TableName> doubtful = new TreeSet<>();
        try {
            findMentioned(session, tracked, doubtful);
        } catch (QueryException unreadable) {
            doubtful.addAll(tracked.tables());
        }
        Effects effects = new Effects(tracked);
        String reason = NotInPlaceException.reasonOf(NotInPlaceException.unknownSyntax());
        doubtful.forEach(name -> effects.copyAgain(name, reason));
        new OutdatedViews(session.server(), effects).askForThem();
        if (doubtful.stream()
                .anyMatch(name -> effects.follows(name) && !tracked.tables().contains(name))) {
            // A name that is no table may be a view's.
            doubtful.stream().filter(tracked.views()::containsKey).forEach(effects::askForView);
            effects.add(new SchemaChange.ListAgain());
        }
        return effects.changes();
    }

    private static void findMentioned(LoggedSession session, TrackedSchemas tracked, Set<TableName> found) {
        Lexer lexer = new Lexer(session.statement().sql(), session.syntax());
        Token before = new Token(Token.Type.SYMBOL, "", 0, 0);
        Token token = lexer.next();
        while (token != null) {
            Token next = lexer.next();
            if (token.isName() && !token.isAny(BEFORE_NEW_NAME) && !token.is("IF")) {
                TableName name = new TableName(
                        session.defaultDatabase(), session.server().trackedName(token.text()));
                if (next != null && next.is(".")) {
                    Token table = lexer.next();
                    name = new TableName(
                            name.table(), table == null ? "" : session.server().trackedName(table.text()));
                    next = lexer.next();
                }
                if (before.isAny(BEFORE_NEW_NAME) || tracked.tables().contains(name)) {
                    found.add(name);
                }
            }
            before = token;
            token = next;
        }
    }
}
