package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.Limits;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What one translation has used so far. */
final class Progress {
    private static final Pattern ALIAS = Pattern.compile("\\bt(\\d{1,9})\\.[cs\"]");

    private final Set<TableName> tables = new HashSet<>();
    private int aliases;

    private int depth;
    private int steps;
    private long characters;

    String newAlias() {
        return "t" + ++aliases;
    }

    /** Tells whether SQL that is written from now on reads a table that has its alias already. */
    Predicate<String> correlation() {
        int known = aliases;
        return sql -> ALIAS.matcher(sql).results().anyMatch(alias -> Integer.parseInt(alias.group(1)) <= known);
    }

    Set<TableName> tables() {
        return tables;
    }

    /** Takes one step down into the query. */
    <T> T nested(Supplier<T> step) {
        if (Thread.currentThread().isInterrupted()) {
            throw new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted");
        }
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
