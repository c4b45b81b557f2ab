package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a write logged as a statement may have changed. Triggers, views and functions are hidden from
 * an account that only reads, so these are all tables in the databases of its targets and of the functions it calls,
 * in any other that the server says it used without its reading from there, and those that foreign keys reach.
 */
final class LoggedWrites {
    static final Set<String> VERBS =
            Set.of("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "WITH", "SELECT", "DO", "CALL");

    private static final Set<String> WITH_ONE_TARGET = Set.of("INSERT", "REPLACE", "LOAD");
    private static final Set<String> BEFORE_TABLE = TokenCursor.words(
            "INSERT REPLACE UPDATE DELETE INTO TABLE FROM JOIN STRAIGHT_JOIN USING , ( IGNORE QUICK DELAYED"
                    + " LOW_PRIORITY HIGH_PRIORITY");
    private static final Set<String> AFTER_TARGETS = Set.of("SET", "WHERE");

    /** Enough for checksum and heartbeat tools, which write statements while a replicated database is their default. */
    private static final Set<String> NOT_STORED_FUNCTIONS = TokenCursor.words(
            "VALUES VALUE SELECT FROM WHERE AND OR NOT IN ON EXISTS USING INDEX IF IFNULL ISNULL COALESCE CAST CONVERT"
                    + " CONCAT CONCAT_WS LOWER LPAD SUBSTRING CONV CRC32 MD5 SHA1 BIT_XOR COUNT SUM MIN MAX NOW"
                    + " UTC_TIMESTAMP UNIX_TIMESTAMP NAME_CONST");

    private final TokenCursor cursor;
    private final LoggedSession session;
    private final Effects effects;
    private final Set<String> databases = new HashSet<>();
    private final Set<String> sources = new HashSet<>();

    LoggedWrites(TokenCursor cursor, LoggedSession session, Effects effects) {
        this.cursor = cursor;
        this.session = session;
        this.effects = effects;
    }

    void resolve() {
        if (cursor.accept("DELETE", "FROM")) {
            TableName table = session.tableName(cursor);
            if (cursor.atEnd() && isInMemory(table)) {
                effects.copyAgain(table, "the source emptied this MEMORY table");
                return;
            }
            databases.add(table.database());
            readTargets();
        } else if (cursor.peek().isAny(WITH_ONE_TARGET)) {
            if (cursor.accept("LOAD")) {
                cursor.skipPast("INTO");
            }
            cursor.skipAll(BEFORE_TABLE);
            databases.add(session.tableName(cursor).database());
        } else {
            readTargets();
        }
        boolean tableFollows = false;
        while (!cursor.atEnd()) {
            Token token = cursor.peek();
            readName(tableFollows ? sources : null);
            tableFollows = token.is("FROM") || token.is("JOIN");
        }
        session.statement().accessedDatabases().stream()
                .filter(name -> !sources.contains(name))
                .forEach(databases::add);
        reached().forEach(table -> effects.copyAgain(table, "a write was logged as a statement instead of as rows"));
    }

    private boolean isInMemory(TableName table) {
        return effects.schema(table)
                .filter(schema -> schema.engine().equals("MEMORY"))
                .isPresent();
    }

    private void readTargets() {
        boolean tableFollows = false;
        int depth = 0;
        while (!cursor.atEnd() && !(depth == 0 && cursor.peek().isAny(AFTER_TARGETS))) {
            Token token = cursor.peek();
            depth += token.nesting();
            readName(tableFollows && !token.isAny(BEFORE_TABLE) ? databases : null);
            tableFollows = token.isAny(BEFORE_TABLE);
        }
    }

    /** Moves past a token or a dotted name, and notes a function's database, or a table's if there is a place for it. */
    private void readName(@Nullable Set<String> tableDatabases) {
        Token first = cursor.next();
        if (!first.isName()) {
            return;
        }
        boolean qualified = cursor.accept(".");
        if (qualified) {
            cursor.next();
        }
        String database = qualified ? session.server().trackedName(first.text()) : session.defaultDatabase();
        if (tableDatabases != null) {
            tableDatabases.add(database);
        } else if (cursor.peek().is("(") && (qualified || !first.isAny(NOT_STORED_FUNCTIONS))) {
            databases.add(database);
        }
    }

    private Set<TableName> reached() {
        Set<TableName> reached = new TreeSet<>();
        int known;
        do {
            known = reached.size();
            for (TableName table : effects.before().tables()) {
                List<ForeignKey> keys =
                        effects.schema(table).map(TableSchema::foreignKeys).orElse(List.of());
                if (databases.contains(table.database()) || keys.stream().anyMatch(key -> passesOn(key, reached))) {
                    reached.add(table);
                }
            }
        } while (reached.size() > known);
        return reached;
    }

    private boolean passesOn(ForeignKey key, Set<TableName> reached) {
        return (key.onDelete().changesChild() || key.onUpdate().changesChild())
                && (databases.contains(key.parent().database()) || reached.contains(key.parent()));
    }
}
