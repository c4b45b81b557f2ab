package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.engine.RemoteSession.NamedObject;
import dev.sideduck.replicator.source.SourceConnector;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks MySQL what names stand for. It has its own connection, since a query would reset a client's warnings. */
final class Dictionary implements AutoCloseable {
    private static final String LOOKUP = """
            SELECT table_name, table_type = 'BASE TABLE' FROM information_schema.tables
            WHERE table_schema = ? AND table_name IN (%1$s)
            UNION ALL
            SELECT routine_name, 0 FROM information_schema.routines
            WHERE routine_schema = ? AND routine_name IN (%1$s)""";

    private final SourceConnector connector;

    // Guarded by this.
    private @Nullable Connection connection;

    Dictionary(SourceConnector connector) {
        this.connector = connector;
    }

    List<NamedObject> find(Set<TableName> names) throws SQLException {
        List<NamedObject> found = new ArrayList<>();
        Map<String, List<String>> byDatabase = names.stream()
                .collect(Collectors.groupingBy(
                        TableName::database, Collectors.mapping(TableName::table, Collectors.toList())));
        for (var database : byDatabase.entrySet()) {
            List<String> half = Stream.concat(Stream.of(database.getKey()), database.getValue().stream())
                    .toList();
            String marks =
                    String.join(",", Collections.nCopies(database.getValue().size(), "?"));
            found.addAll(query(
                    LOOKUP.formatted(marks),
                    Stream.concat(half.stream(), half.stream()).toList(),
                    row -> new NamedObject(new TableName(database.getKey(), row.getString(1)), row.getBoolean(2))));
        }
        return found;
    }

    List<String> columns(TableName table) throws SQLException {
        return query(
                "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?",
                List.of(table.database(), table.table()),
                row -> row.getString(1));
    }

    private interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private synchronized <T> List<T> query(String sql, List<String> values, RowMapper<T> mapper) throws SQLException {
        try {
            return queryOnce(sql, values, mapper);
        } catch (SQLException perhapsTimedOut) {
            close();
            return queryOnce(sql, values, mapper);
        }
    }

    private <T> List<T> queryOnce(String sql, List<String> values, RowMapper<T> mapper) throws SQLException {
        if (connection == null) {
            connection = connector.connect();
        }
        try (PreparedStatement lookup = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.size(); i++) {
                lookup.setString(i + 1, values.get(i));
            }
            List<T> found = new ArrayList<>();
            try (ResultSet rows = lookup.executeQuery()) {
                while (rows.next()) {
                    found.add(mapper.map(rows));
                }
            }
            return found;
        }
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            Backend.discard(connection);
            connection = null;
        }
    }
}
