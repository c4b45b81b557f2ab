package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What follows the table's name in CREATE or ALTER TABLE. The tables that it renames or trades rows with are found
 * apart from parsing, so they are known even where that fails.
 *
 * @param tokens up to any partitioning clause, which does not concern the copy and can be huge
 * @param obstacle why the statement cannot be repeated on the copy, if that is plain already
 */
record TableBody(
        List<Token> tokens, Optional<TableName> newName, List<TableName> otherTables, Optional<String> obstacle) {
    private static final Set<String> RENAMED_PARTS = Set.of("COLUMN", "INDEX", "KEY");
    private static final Set<String> KEEPING_ALL_ROWS = Set.of("ADD", "COALESCE", "ANALYZE", "OPTIMIZE", "REBUILD");

    static TableBody read(TokenCursor cursor, LoggedSession session) {
        List<Token> tokens = new ArrayList<>();
        List<TableName> otherTables = new ArrayList<>();
        TableName newName = null;
        String obstacle = null;
        boolean partitioning = false;
        while (!cursor.atEnd()) {
            if (cursor.peek().is("RENAME") && !cursor.peek(1).isAny(RENAMED_PARTS)) {
                tokens.add(cursor.next());
                cursor.skipAll(Set.of("TO", "AS", "="));

                newName = session.tableName(cursor);
            } else if (cursor.accept("TABLE")) {
                otherTables.add(session.tableName(cursor));
                obstacle = "rows came from another table without being logged";
            } else if (cursor.accept("SELECT") || cursor.accept("VALUES", "ROW")) {
                obstacle = "the rows that filled it were not logged";
            } else if (cursor.accept("PARTITION", "BY")
                    || (cursor.peek().isAny(KEEPING_ALL_ROWS) && cursor.peek(1).is("PARTITION") && !partitioning)) {
                partitioning = true;
            } else if (partitioning) {
                cursor.next();
            } else if (cursor.accept("PARTITION")) {
                partitioning = true;
                obstacle = "a partition operation changed its rows";
            } else {
                tokens.add(cursor.next());
            }
        }
        if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(",")) {
            tokens.remove(tokens.size() - 1);
        }
        return new TableBody(tokens, Optional.ofNullable(newName), otherTables, Optional.ofNullable(obstacle));
    }

    boolean mayRenameColumns() {
        return tokens.stream().anyMatch(token -> token.is("CHANGE") || token.is("RENAME"));
    }
}
