package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import java.util.List;
import java.util.Set;

/**
 * Tells what a logged statement did to the followed tables. Its first words and table names decide whether it matters;
 * only the definitions of followed tables are parsed. Whatever is in doubt becomes a new copy.
 */
public final class StatementInterpreter {
    private static final Set<String> TABLE_WORDS = Set.of("TABLE", "TABLES");
    private static final Set<String> MODIFIERS = Set.of("ONLINE", "OFFLINE", "NO_WRITE_TO_BINLOG", "LOCAL");

    private final SourceServer server;

    public StatementInterpreter(SourceServer server) {
        this.server = server;
    }

    /** The statement's effects, in order. Never throws. */
    public List<SchemaChange> interpret(LoggedStatement statement, TrackedSchemas tracked) {
        LoggedSession session = new LoggedSession(server, statement);
        try {
            Effects effects = new Effects(tracked);
            dispatch(new TokenCursor(Tokens.of(statement.sql(), session.syntax())), session, effects);
            return effects.changes();
        } catch (RuntimeException | StackOverflowError e) {
            return UnreadStatement.copyMentioned(session, tracked);
        }
    }

    private static void dispatch(TokenCursor cursor, LoggedSession session, Effects effects) {
        if (cursor.accept("SET", "STATEMENT")) {
            cursor.skipPast("FOR");
        }
        if (cursor.peek().isAny(LoggedWrites.VERBS)) {
            new LoggedWrites(cursor, session, effects).resolve();
            return;
        }
        String verb = cursor.atEnd() ? "" : cursor.next().keyword();
        boolean orReplace = cursor.accept("OR", "REPLACE");
        cursor.skipAll(MODIFIERS);
        TableDdl tables = new TableDdl(cursor, session, effects);
        switch (verb) {
            case "CREATE", "ALTER", "DROP" -> {
                if (cursor.accept("DATABASE") || cursor.accept("SCHEMA")) {
                    new DatabaseDdl(cursor, session, effects).resolve(verb, orReplace);
                } else if (ViewDdl.acceptHeading(cursor)) {
                    new ViewDdl(cursor, session, effects).resolve(verb);
                } else {
                    tables.resolve(verb, orReplace);
                }
            }
            case "RENAME" -> {
                if (cursor.next().isAny(TABLE_WORDS)) {
                    tables.rename();
                }
            }
            case "TRUNCATE" -> tables.truncate();
            case "REPAIR" -> {
                cursor.next();
                session.tableNames(cursor).stream()
                        .filter(effects::exists)
                        .forEach(name -> effects.copyAgain(name, "it was repaired, which can remove rows"));
            }
            case "ANALYZE" -> {
                // MariaDB's ANALYZE also runs a write, to show its plan.
                if (!cursor.peek().isAny(TABLE_WORDS)) {
                    new LoggedWrites(cursor, session, effects).resolve();
                }
            }
            case "", "GRANT", "REVOKE", "SET", "FLUSH", "OPTIMIZE", "INSTALL", "UNINSTALL", "RELEASE" -> {}
            default -> throw NotInPlaceException.unknownSyntax();
        }
    }
}
