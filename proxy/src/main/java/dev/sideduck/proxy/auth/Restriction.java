package dev.sideduck.proxy.auth;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a user's {@code tables} that grants only some rows or columns.
 *
 * @param where a MySQL condition on the table's rows
 */
public record Restriction(TablePattern tables, @Nullable String where, List<String> excludedColumns) {
    /** Letter case is ignored, so that a name in the wrong case hides too much and never too little. */
    public boolean covers(TableName name) {
        return new TablePattern(lower(tables.database()), lower(tables.table()))
                .matches(new TableName(lower(name.database()), lower(name.table())));
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
