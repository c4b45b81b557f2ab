package dev.sideduck.replicator.source;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small statements whose results are read whole, as text with NULL as the empty string. */
public final class Queries {
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1143, 1227);

    private Queries() {}

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    public static List<List<String>> rows(Connection connection, String sql) throws SQLException {
        return read(connection, sql, new ArrayList<>());
    }

    /** No rows if the account lacks a privilege. */
    public static List<List<String>> rowsIfAllowed(Connection connection, String sql) throws SQLException {
        try {
            return rows(connection, sql);
        } catch (SQLException e) {
            if (isDenial(e)) {
                return List.of();
            }
            throw e;
        }
    }

    public static boolean isDenial(SQLException e) {
        return DENIED.contains(e.getErrorCode());
    }

    /** Each row by the names of its columns. */
    static List<Map<String, String>> namedRows(Connection connection, String sql) throws SQLException {
        List<String> names = new ArrayList<>();
        return read(connection, sql, names).stream()
                .map(row -> IntStream.range(0, row.size()).boxed().collect(Collectors.toMap(names::get, row::get)))
                .toList();
    }

    private static List<List<String>> read(Connection connection, String sql, List<String> names) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet result = statement.executeQuery(sql)) {
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    names.add(result.getMetaData().getColumnLabel(i));
                }
                List<List<String>> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> row = new ArrayList<>(names.size());
                    for (int i = 1; i <= names.size(); i++) {
                        row.add(Objects.requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(row);
                }
                return rows;
            }
        }
    }

    public static String value(Connection connection, String sql) throws SQLException {
        return rows(connection, sql).get(0).get(0);
    }
}
