package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.StoredTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a table name stands for. */
public sealed interface Relation {
    /**
     * A table in DuckDB.
     *
     * @param filterReads the tables that its user's row filter reads
     */
    record Stored(StoredTable table, Set<TableName> filterReads) implements Relation {
        public Stored(StoredTable table) {
            this(table, Set.of());
        }
    }

    /**
     * A view, which is expanded in place.
     *
     * @param definers the tables as its definer may read them, if the view lends those rights
     */
    record Defined(View view, @Nullable Relations definers) implements Relation {
        public Defined(View view) {
            this(view, null);
        }
    }

    /**
     * A table whose rows are made in Java, as those of information_schema are.
     *
     * @param rows gets the {@code column = 'text'} conditions that the query puts on the table, by the schema's column
     *     name. It may use them to leave out rows, comparing without regard to case, or ignore them.
     */
    record Virtual(TableSchema schema, Function<Map<String, String>, List<List<Value>>> rows) implements Relation {}
}
