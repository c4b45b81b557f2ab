package dev.sideduck.proxy.mysql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/** What a driver shows, as lines that can be compared. */
final class Transcript {
    private static final int LONGEST_SHOWN = 200;

    private Transcript() {}

    /** All that the driver tells of each column and each cell. */
    static List<String> detailed(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            ResultSet rows = statement.executeQuery();
            ResultSetMetaData columns = rows.getMetaData();
            List<String> lines = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                lines.add(column(columns, i));
            }
            while (rows.next()) {
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    int column = i;
                    lines.add(String.join(
                            " | ",
                            columns.getColumnLabel(i),
                            shown(() -> rows.getString(column)),
                            shown(() -> rows.getBytes(column)),
                            shown(() -> rows.getObject(column).getClass())));
                }
            }
            return lines;
        }
    }

    /** The labels and values, or the error, that each statement gives. */
    static List<String> of(Connection connection, String... statements) throws SQLException {
        List<String> lines = new ArrayList<>();
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                lines.add(sql + " -> " + (statement.execute(sql) ? rows(statement.getResultSet()) : "OK"));
            } catch (SQLException e) {
                lines.add(sql + " -> " + e.getErrorCode() + " " + e.getSQLState());
            }
        }
        return lines;
    }

    static List<String> rows(ResultSet rows, String... ignoredColumns) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (rows) {
            while (rows.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    String label = rows.getMetaData().getColumnLabel(i);
                    if (!Set.of(ignoredColumns).contains(label)) {
                        cells.add(label + "=" + rows.getString(i));
                    }
                }
                lines.add(cells.toString());
            }
        }
        return lines;
    }

    private static String column(ResultSetMetaData columns, int i) throws SQLException {
        return List.of(
                        columns.getColumnLabel(i),
                        columns.getCatalogName(i) + "." + columns.getTableName(i) + "." + columns.getColumnName(i),
                        columns.getColumnTypeName(i),
                        columns.getColumnType(i),
                        columns.getColumnClassName(i),
                        columns.getPrecision(i),
                        columns.getScale(i),
                        columns.getColumnDisplaySize(i),
                        columns.isSigned(i),
                        columns.isNullable(i),
                        columns.isAutoIncrement(i),
                        columns.isCaseSensitive(i))
                .toString();
    }

    private static String shown(Callable<Object> getter) {
        try {
            Object value = getter.call();
            String text = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
            return text.length() <= LONGEST_SHOWN ? text : text.length() + " characters, hash " + text.hashCode();
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }
}
