package dev.sideduck.replicator.inspect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Runs a query and hands over each row. */
final class SourceQuery {
    /** A MERGE table without its parts, no longer a view, a view that cannot be explained or has lost its tables. */
    private static final Set<Integer> BROKEN_OBJECT = Set.of(1168, 1345, 1347, 1356);

    /** Takes the result set's current row. */
    interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }

    private SourceQuery() {}

    static void forEachRow(Connection connection, String sql, RowHandler handler) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            drain(statement.executeQuery(sql), handler);
        }
    }

    static void forEachRow(Connection connection, String sql, List<String> parameters, RowHandler handler)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setString(i + 1, parameters.get(i));
            }
            drain(statement.executeQuery(), handler);
        }
    }

    /** Like {@link #forEachRow}, but returns the error if the object has just changed, is broken or may not be read. */
    static Optional<SQLException> attempt(Connection connection, String sql, RowHandler handler) throws SQLException {
        try {
            forEachRow(connection, sql, handler);
            return Optional.empty();
        } catch (SQLException e) {
            if (!BROKEN_OBJECT.contains(e.getErrorCode())
                    && (e.getSQLState() == null || !e.getSQLState().startsWith("42"))) {
                throw e;
            }
            return Optional.of(e);
        }
    }

    private static void drain(ResultSet rows, RowHandler handler) throws SQLException {
        try (rows) {
            while (rows.next()) {
                handler.accept(rows);
            }
        }
    }
}
