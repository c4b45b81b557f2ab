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
    private @Nullable Connection connection;

    Dictionary(SourceConnector connector) {
        this.connector = connector;
    }

    synchronized List<NamedObject> find(Set<TableName> names) throws SQLException {
        try {
            return lookUp(names);
        } catch (SQLException perhapsTimedOut) {
            close();
            return lookUp(names);
        }
    }

    private List<NamedObject> lookUp(Set<TableName> names) throws SQLException {
        if (connection == null) {
            connection = connector.connect();
        }
        List<NamedObject> found = new ArrayList<>();
        Map<String, List<String>> byDatabase = names.stream()
                .collect(Collectors.groupingBy(
                        TableName::database, Collectors.mapping(TableName::table, Collectors.toList())));
        for (var database : byDatabase.entrySet()) {
            List<String> values = new ArrayList<>(List.of(database.getKey()));
            values.addAll(database.getValue());
            String marks =
                    String.join(",", Collections.nCopies(database.getValue().size(), "?"));
            try (PreparedStatement lookup = connection.prepareStatement(LOOKUP.formatted(marks))) {
                for (int i = 0; i < 2 * values.size(); i++) {
                    lookup.setString(i + 1, values.get(i % values.size()));
                }
                try (ResultSet rows = lookup.executeQuery()) {
                    while (rows.next()) {
                        found.add(new NamedObject(
                                new TableName(database.getKey(), rows.getString(1)), rows.getBoolean(2)));
                    }
                }
            }
        }
        return found;
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            Backend.discard(connection);
            connection = null;
        }
    }
}
