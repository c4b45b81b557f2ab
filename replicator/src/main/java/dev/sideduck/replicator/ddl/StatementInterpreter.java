package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells what a logged statement did to the followed tables. Its first words and table names decide whether it matters;
 * only the definitions of followed tables reach the grammar. Whatever is in doubt becomes a new copy.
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
        try {
            Effects effects = new Effects(tracked);
            dispatch(new Cursor(statement, server), new Dialect(server, statement), effects);
            return effects.changes();
        } catch (RuntimeException | StackOverflowError e) {
            return copyMentioned(statement, tracked);
        }
    }

    private static void dispatch(Cursor cursor, Dialect dialect, Effects effects) {
        if (cursor.accept("SET", "STATEMENT")) {
            cursor.skipPast("FOR");
        }
        if (cursor.peek().isAny(LoggedWrites.VERBS)) {
            new LoggedWrites(cursor, dialect, effects).resolve();
            return;
        }
        String verb = cursor.next().keyword();
        boolean orReplace = cursor.accept("OR", "REPLACE");
        cursor.skipAll(MODIFIERS);
        TableStatements tables = new TableStatements(cursor, dialect, effects);
        switch (verb) {
            case "CREATE", "ALTER", "DROP" -> {
                if (cursor.accept("DATABASE") || cursor.accept("SCHEMA")) {
                    new DatabaseStatements(cursor, dialect, effects).resolve(verb, orReplace);
                } else if (ViewStatements.acceptHeading(cursor)) {
                    new ViewStatements(cursor, dialect, effects).resolve(verb);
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
                cursor.tableNames().stream()
                        .filter(effects::exists)
                        .forEach(name -> effects.copyAgain(name, "it was repaired, which can remove rows"));
            }
            case "ANALYZE" -> {
                // MariaDB's ANALYZE also runs a write, to show its plan.
                if (!cursor.peek().isAny(TABLE_WORDS)) {
                    new LoggedWrites(cursor, dialect, effects).resolve();
                }
            }
            case "", "GRANT", "REVOKE", "SET", "FLUSH", "OPTIMIZE", "INSTALL", "UNINSTALL", "RELEASE" -> {}
            default -> throw NotInPlaceException.unknownSyntax();
        }
    }

    /** The last resort: any table whose name occurs may have changed. */
    private List<SchemaChange> copyMentioned(LoggedStatement statement, TrackedSchemas tracked) {
        Set<String> known = tracked.tables().stream()
                .flatMap(name -> List.of(name.database(), name.table()).stream())
                .collect(Collectors.toSet());
        Cursor cursor = new Cursor(statement, server);
        Set<String> mentioned = new HashSet<>(Set.of(cursor.defaultDatabase()));
        for (Token token = cursor.next(); token.kind() != Token.Kind.END; token = cursor.next()) {
            if (token.isName() && known.contains(server.trackedName(token.value()))) {
                mentioned.add(server.trackedName(token.value()));
            }
        }
        Effects effects = new Effects(tracked);
        for (TableName name : tracked.tables()) {
            if (mentioned.contains(name.database()) && mentioned.contains(name.table())) {
                effects.copyAgain(name, NotInPlaceException.unknownSyntax().reason());
            }
        }
        return effects.changes();
    }
}
