package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.SourceServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Turns MySQL expressions over one stored row into DuckDB's, for the values that the source computes and does not log.
 * Where the SQL fails or is missing, the table is copied again.
 */
public interface RowExpressions {
    RowExpressions NONE = new RowExpressions() {
        @Override
        public Optional<String> value(SourceServer server, StoredTable table, String expression, Column target) {
            return Optional.empty();
        }

        @Override
        public Optional<String> condition(SourceServer server, StoredTable table, String expression) {
            return Optional.empty();
        }
    };

    /** Gives the connection's database the functions that the SQL may call, unless it has them. */
    default void install(Connection connection) throws SQLException {}

    /** What {@code target} would store for the row {@code t}, in its stored form. Empty where that may not be exact. */
    Optional<String> value(SourceServer server, StoredTable table, String expression, Column target);

    /** Whether the expression holds for the row {@code t}. Empty where that may not be exact. */
    Optional<String> condition(SourceServer server, StoredTable table, String expression);
}
