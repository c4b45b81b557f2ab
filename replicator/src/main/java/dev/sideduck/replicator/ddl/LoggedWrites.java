package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Finds the tables that a write logged as a statement may have changed. Triggers and views are hidden from an account
 * that only reads, and can reach anywhere. So these are all tables, unless MySQL lists the databases that were used, or
 * the write is known to stay in its own table.
 */
record LoggedWrites(TokenCursor cursor, LoggedSession session, Effects effects) {
    static final Set<String> VERBS = TokenCursor.words("INSERT REPLACE UPDATE DELETE LOAD WITH SELECT DO CALL");

    /** The server logs a call of a function apart from the statement that made it, and so without a full list. */
    private static final Set<String> CALLS = Set.of("SELECT", "DO", "CALL");

    private static final Set<String> BEFORE_TARGET =
            TokenCursor.words("INSERT REPLACE UPDATE DELETE IGNORE LOW_PRIORITY INTO FROM");

    /** Enough for pt-table-checksum and for the heartbeats of managed servers. */
    private static final Set<String> NOT_STORED_FUNCTIONS = TokenCursor.words("""
            VALUES VALUE SELECT FROM WHERE AND OR NOT IN ON EXISTS USING INDEX IF IFNULL ISNULL COALESCE CAST CONVERT \
            CONCAT CONCAT_WS LOWER LPAD SUBSTRING CONV CRC32 MD5 SHA1 BIT_XOR COUNT SUM MIN MAX NOW ROUND RIGHT LENGTH \
            UTC_TIMESTAMP UNIX_TIMESTAMP NAME_CONST""");

    /** Only a statement whose tokens are all there can be known to stay in its table. */
    void resolve(boolean whole) {
        String verb = cursor.keyword(0);
        Optional<TableName> target = whole ? onlyTarget(verb) : Optional.empty();
        Set<String> databases =
                CALLS.contains(verb) ? Set.of() : session.statement().accessedDatabases();
        if (target.isPresent() && verb.equals("DELETE") && cursor.atEnd() && isInMemory(target.get())) {
            effects.copyAgain(target.get(), "the source emptied this MEMORY table");
        } else if (target.isPresent() && hasNoTriggers(target.get()) && !callsStoredFunction()) {
            copyWithChildren(target.get()::equals);
        } else {
            copyWithChildren(table -> databases.isEmpty() || databases.contains(table.database()));
        }
    }

    private Optional<TableName> onlyTarget(String verb) {
        cursor.skipAll(BEFORE_TARGET);
        if (!BEFORE_TARGET.contains(verb) || !cursor.peek().isName()) {
            return Optional.empty();
        }
        TableName table = session.tableName(cursor);
        boolean alone = switch (verb) {
            case "UPDATE" -> cursor.at("SET");
            case "DELETE" -> cursor.atEnd() || cursor.at("WHERE");
            default -> true;
        };
        return alone ? Optional.of(table) : Optional.empty();
    }

    private boolean isInMemory(TableName table) {
        return effects.schema(table)
                .filter(schema -> schema.engine().equals("MEMORY"))
                .isPresent();
    }

    /** The server allows none in its own database, and pt-table-checksum makes its table without any. */
    private static boolean hasNoTriggers(TableName table) {
        return table.database().equals("mysql") || table.table().equals("checksums");
    }

    private boolean callsStoredFunction() {
        while (!cursor.atEnd()) {
            boolean qualified = cursor.accept(".");
            Token token = cursor.next();
            if (token.isName() && cursor.at("(") && (qualified || !token.isAny(NOT_STORED_FUNCTIONS))) {
                return true;
            }
        }
        return false;
    }

    private void copyWithChildren(Predicate<TableName> written) {
        Set<TableName> reached = new TreeSet<>();
        Predicate<ForeignKey> passesOn =
                key -> (key.onDelete().changesChild() || key.onUpdate().changesChild())
                        && (written.test(key.parent()) || reached.contains(key.parent()));
        int known;
        do {
            known = reached.size();
            for (TableName table : effects.before().tables()) {
                List<ForeignKey> keys =
                        effects.schema(table).map(TableSchema::foreignKeys).orElse(List.of());
                if (written.test(table) || keys.stream().anyMatch(passesOn)) {
                    reached.add(table);
                }
            }
        } while (reached.size() > known);
        reached.forEach(table -> effects.copyAgain(table, "a write was logged as a statement instead of as rows"));
    }
}
