package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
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

    /** The effects of rows that were logged for a table that is not tracked. */
    public static List<SchemaChange> afterRowsOf(TableName table, TrackedSchemas tracked) {
        if (!tracked.leftOut().containsKey(table)) {
            return List.of();
        }
        Effects effects = new Effects(tracked);
        effects.copyPartsIfMerge(table);
        return effects.changes();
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
            case "CREATE", "ALTER", "DROP" -> define(verb, orReplace, tokens, session, effects);
            case "RENAME" -> {
                if (cursor.next().isAny(TABLE_WORDS)) {
                    new TableDdl(tokens.requireWhole(), session, effects).rename();
                }
            }
            case "TRUNCATE" -> new TableDdl(tokens.requireWhole(), session, effects).truncate();
            case "REPAIR" -> {
                cursor.next();
                for (TableName name : session.tableNames(cursor)) {
                    effects.keepColumns(name);
                    if (effects.exists(name)) {
                        effects.copyAgain(name, "it was repaired, which can remove rows");
                    }
                }
            }
            case "ANALYZE" -> {
                // MariaDB's ANALYZE also runs a write, to show its plan.
                if (!cursor.peek().isAny(TABLE_WORDS)) {
                    new LoggedWrites(cursor, session, effects).resolve(false);
                    return;
                }
            }
            case "GRANT", "REVOKE" -> effects.add(new SchemaChange.ListAgain());
            case "SET", "FLUSH" -> {
                if (cursor.at("DEFAULT", "ROLE") || cursor.at("PRIVILEGES")) {
                    effects.add(new SchemaChange.ListAgain());
                }
            }
            case "", "OPTIMIZE", "INSTALL", "UNINSTALL", "RELEASE" -> {}
            default -> throw NotInPlaceException.unknownSyntax();
        }
        new OutdatedViews(session.server(), effects).askForThem();
    }

    /** Temporary tables, procedures, triggers, accounts and the like fall through without effect. */
    private static void define(
            String verb, boolean orReplace, LoggedTokens tokens, LoggedSession session, Effects effects) {
        TokenCursor cursor = tokens.cursor();
        skipHeading(cursor);
        if (cursor.acceptAny("DATABASE", "SCHEMA")) {
            new DatabaseDdl(cursor, session, effects).resolve(verb, orReplace);
        } else if (cursor.accept("VIEW")) {
            new ViewDdl(tokens.requireWhole(), session, effects).resolve(verb);
        } else if (cursor.accept("FUNCTION") || cursor.accept("AGGREGATE", "FUNCTION")) {
            new FunctionDdl(tokens, session).resolve(verb, effects);
        } else if (cursor.peek().isAny(TableDdl.STARTS)) {
            new TableDdl(tokens.requireWhole(), session, effects).resolve(verb, orReplace);
        } else if (cursor.accept("SEQUENCE")) {
            new TableDdl(cursor, session, effects).sequence(verb);
        }
    }

    private static void skipHeading(TokenCursor cursor) {
        if (cursor.accept("ALGORITHM", "=")) {
            cursor.next();
        }
        if (cursor.accept("DEFINER", "=")) {
            cursor.next();
            if (!cursor.accept("(", ")") && cursor.at(Token.Type.USER_VARIABLE)) {
                cursor.next();
            }
        }
        if (cursor.accept("SQL", "SECURITY")) {
            cursor.next();
        }
    }
}
