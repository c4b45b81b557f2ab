package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.StoredTable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a table name stands for. */
public sealed interface Relation {
    /** A table in DuckDB. */
    record Stored(StoredTable table) implements Relation {}

    /** A view, which is expanded in place. */
    record Defined(View view) implements Relation {}

    /**
     * A table whose rows are made in Java, as those of information_schema are.
     *
     * @param rows gets the {@code column = 'text'} conditions that the query puts on the table, by the schema's column
     *     name. It may use them to leave out rows, comparing without regard to case, or ignore them.
     */
    record Virtual(TableSchema schema, Function<Map<String, String>, List<List<Value>>> rows) implements Relation {}
}
