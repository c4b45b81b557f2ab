package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.Limits;
import dev.sideduck.replicator.schema.TableName;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** What one translation has used so far. */
final class Progress {
    private final Set<TableName> tables = new HashSet<>();
    private int aliases;
    private int outerReferences;
    private int depth;
    private int steps;
    private long characters;

    String newAlias() {
        return "t" + ++aliases;
    }

    void referredOutward() {
        outerReferences++;
    }

    /** How often a subquery has named a column of a query around it. */
    int outerReferences() {
        return outerReferences;
    }

    Set<TableName> tables() {
        return tables;
    }

    /** Takes one step down into the query. */
    <T> T nested(Supplier<T> step) {
        Limits.checkNesting(++depth);
        T result = step.get();
        depth--;
        return result;
    }

    /** Accounts for one more piece of SQL. */
    void wrote(String sql) {
        characters += sql.length();
        Limits.checkExpansion(++steps, characters);
    }
}
