package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.syntax.TokenCursor;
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
        if (statement.outcome() == LoggedStatement.Outcome.NO_EFFECT) {
            return List.of();
        }
        LoggedSession session = new LoggedSession(server, statement);
        try {
            Effects effects = new Effects(tracked);
            dispatch(LoggedTokens.of(session), session, effects);
            return effects.changes();
        } catch (RuntimeException | StackOverflowError e) {
            return UnreadStatement.copyMentioned(session, tracked);
        }
    }

    private static void dispatch(LoggedTokens tokens, LoggedSession session, Effects effects) {
        TokenCursor cursor = tokens.cursor();
        if (cursor.accept("SET", "STATEMENT")) {
            cursor.skipPast("FOR");
        }
        if (cursor.peek().isAny(LoggedWrites.VERBS)) {
            new LoggedWrites(cursor, session, effects).resolve(tokens.whole());
            return;
        }
        if (session.statement().outcome() == LoggedStatement.Outcome.FAILED) {
            throw NotInPlaceException.unknownSyntax();
        }
        String verb = cursor.atEnd() && tokens.whole() ? "" : cursor.next().keyword();
        boolean orReplace = cursor.accept("OR", "REPLACE");
        cursor.skipAll(MODIFIERS);

        switch (verb) {
            case "CREATE", "ALTER", "DROP" -> {
                if (cursor.accept("DATABASE") || cursor.accept("SCHEMA")) {
                    new DatabaseDdl(cursor, session, effects).resolve(verb, orReplace);
                } else if (ViewDdl.acceptHeading(cursor)) {
                    new ViewDdl(tokens.requireWhole(), session, effects).resolve(verb);
                } else if (cursor.peek().isAny(TableDdl.STARTS)) {
                    new TableDdl(tokens.requireWhole(), session, effects).resolve(verb, orReplace);
                }
            }
            case "RENAME" -> {
                if (cursor.next().isAny(TABLE_WORDS)) {
                    new TableDdl(tokens.requireWhole(), session, effects).rename();
                }
            }
            case "TRUNCATE" -> new TableDdl(tokens.requireWhole(), session, effects).truncate();
            case "REPAIR" -> {
                cursor.next();
                session.tableNames(cursor).stream()
                        .filter(effects::exists)
                        .forEach(name -> effects.copyAgain(name, "it was repaired, which can remove rows"));
            }
            case "ANALYZE" -> {
                // MariaDB's ANALYZE also runs a write, to show its plan.
                if (!cursor.peek().isAny(TABLE_WORDS)) {
                    new LoggedWrites(cursor, session, effects).resolve(false);
                }
            }
            case "", "GRANT", "REVOKE", "SET", "FLUSH", "OPTIMIZE", "INSTALL", "UNINSTALL", "RELEASE" -> {}
            default -> throw NotInPlaceException.unknownSyntax();
        }
    }
}
