package dev.sideduck.mysql.schema;

import java.util.List;

/**
 * A stored function of the source.
 *
 * @param name with the function's own name in lower case, as MySQL ignores its case
 * @param body as written after the characteristics, such as {@code RETURN a + 1} or {@code BEGIN ... END}; empty if
 *     the source account may not read it or it is not MySQL's SQL
 * @param sqlMode the flags, separated by commas, under which the body is parsed and run
 * @param connectionCollation that of the body's string literals
 */
public record StoredFunction(
        TableName name,
        List<Parameter> parameters,
        ColumnType returnType,
        String body,
        boolean deterministic,
        String sqlMode,
        Collation connectionCollation) {

    /** A function of which only the name is known. */
    public static StoredFunction unread(TableName name) {
        return new StoredFunction(name, List.of(), new ColumnType.Json(), "", false, "", Collation.BINARY);
    }

    /** A parameter, whose type has its collation resolved. */
    public record Parameter(String name, ColumnType type) {}
}
