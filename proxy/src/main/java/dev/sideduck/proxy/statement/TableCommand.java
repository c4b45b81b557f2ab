package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A write that a temporary table on the copy can take. */
public sealed interface TableCommand {
    /** What becomes of a row whose key is taken. */
    enum OnDuplicate {
        FAIL,
        IGNORE,
        REPLACE
    }

    /**
     * CREATE TEMPORARY TABLE.
     *
     * @param body the text of its columns, keys and options
     * @param model the table after LIKE
     */
    record Create(
            TableName table,
            boolean ifNotExists,
            String body,
            @Nullable TableName model,
            OnDuplicate onDuplicate,
            @Nullable Query query)
            implements TableCommand {}

    /**
     * INSERT or REPLACE, of a query or else of rows.
     *
     * @param columns null if they are not listed
     * @param rows null stands for DEFAULT
     */
    record Insert(
            TableName table,
            OnDuplicate onDuplicate,
            @Nullable List<String> columns,
            @Nullable Query query,
            List<List<@Nullable Node>> rows)
            implements TableCommand {}

    /** DELETE from one table. */
    record Delete(TableName table, String alias, @Nullable Node where) implements TableCommand {}

    /** TRUNCATE. */
    record Truncate(TableName table) implements TableCommand {}

    /** DROP TABLE; {@code temporary} if it has that word. */
    record Drop(List<TableName> tables, boolean temporary, boolean ifExists) implements TableCommand {}
}
