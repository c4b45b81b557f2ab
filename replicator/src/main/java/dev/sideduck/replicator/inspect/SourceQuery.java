package dev.sideduck.replicator.inspect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Runs a query and hands over each row. */
final class SourceQuery {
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

    /** Like {@link #forEachRow}, but finds no rows in a table that has just changed or that we may not read. */
    static void probe(Connection connection, String sql, RowHandler handler) throws SQLException {
        try {
            forEachRow(connection, sql, handler);
        } catch (SQLException e) {
            if (e.getSQLState() == null || !e.getSQLState().startsWith("42")) {
                throw e;
            }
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
