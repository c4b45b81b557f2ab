package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What follows the table's name in CREATE or ALTER TABLE. The tables that it renames or trades rows with are found
 * apart from parsing, so they are known even where that fails.
 *
 * @param tokens up to the clause on partitions, which comes last
 * @param obstacle why the statement cannot be repeated on the copy, if that is plain already
 */
record TableBody(
        List<Token> tokens,
        List<Token> partitionClause,
        Optional<TableName> newName,
        List<TableName> otherTables,
        Optional<String> obstacle) {
    private static final Set<String> RENAMED_PARTS = Set.of("COLUMN", "INDEX", "KEY");

    static TableBody read(TokenCursor cursor, LoggedSession session) {
        List<Token> tokens = new ArrayList<>();
        List<Token> partitionClause = new ArrayList<>();
        List<TableName> otherTables = new ArrayList<>();
        TableName newName = null;
        String obstacle = null;
        while (!cursor.atEnd()) {
            if (cursor.at("RENAME") && !cursor.peek(1).isAny(RENAMED_PARTS)) {
                tokens.add(cursor.next());
                cursor.skipAll(Set.of("TO", "AS", "="));
                newName = session.tableName(cursor);
            } else if (cursor.accept("TABLE")) {
                otherTables.add(session.tableName(cursor));
                obstacle = "rows came from another table without being logged";
            } else if (cursor.accept("SELECT") || cursor.accept("VALUES", "ROW")) {
                obstacle = "the rows that filled it were not logged";
            } else if (!partitionClause.isEmpty() || atPartitionClause(cursor)) {
                partitionClause.add(cursor.next());
            } else {
                tokens.add(cursor.next());
            }
        }
        if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).is(",")) {
            tokens.remove(tokens.size() - 1);
        }
        return new TableBody(
                tokens, partitionClause, Optional.ofNullable(newName), otherTables, Optional.ofNullable(obstacle));
    }

    private static boolean atPartitionClause(TokenCursor cursor) {
        return cursor.at("PARTITION", "BY")
                || cursor.at("REMOVE", "PARTITIONING")
                || (cursor.peek(1).is("PARTITION") && !cursor.peek(2).is("BY"));
    }

    boolean mentions(String... words) {
        return tokens.stream().anyMatch(token -> Arrays.stream(words).anyMatch(token::is));
    }

    boolean makesMergeTable() {
        return engine().flatMap(LeftOutReasons::ofEngine).equals(Optional.of(LeftOutReasons.MERGE));
    }

    /** The engine that it names, if any. A column may be called engine too, and then this is its type. */
    Optional<String> engine() {
        String engine = null;
        int depth = 0;
        for (int i = 0; i + 1 < tokens.size(); i++) {
            depth += tokens.get(i).nesting();
            if (depth == 0 && tokens.get(i).is("ENGINE")) {
                engine = tokens.get(tokens.get(i + 1).is("=") ? i + 2 : i + 1).text();
            }
        }
        return Optional.ofNullable(engine);
    }
}
