package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The rows of {@code information_schema} that describe some tables of one database. */
record DictionaryRows(Connection connection, SourceServer server, String database, Set<String> tables) {
    /** For more tables than this, reading the whole database is cheaper than naming them. */
    private static final int MAX_NAMED_TABLES = 200;

    /** Takes a row and the table that it describes. */
    interface TableRowHandler {
        void accept(TableName table, ResultSet row) throws SQLException;
    }

    /** One for each database among the tables. */
    static List<DictionaryRows> of(Connection connection, SourceServer server, Collection<TableName> tables) {
        return tables.stream()
                .collect(Collectors.groupingBy(
                        TableName::database, Collectors.mapping(TableName::table, Collectors.toSet())))
                .entrySet()
                .stream()
                .map(database -> new DictionaryRows(connection, server, database.getKey(), database.getValue()))
                .toList();
    }

    void forEachRow(String view, String columns, String tail, TableRowHandler handler) throws SQLException {
        String schemaColumn = view.equals("referential_constraints") ? "constraint_schema" : "table_schema";
        String filter = schemaColumn + " = ?";
        List<String> parameters = new ArrayList<>(List.of(database));
        if (tables.size() <= MAX_NAMED_TABLES) {
            filter += " AND table_name IN (" + String.join(",", Collections.nCopies(tables.size(), "?")) + ")";
            parameters.addAll(tables);
        }
        String sql = "SELECT %s AS in_database, table_name, %s FROM information_schema.%s WHERE %s %s"
                .formatted(schemaColumn, columns, view, filter, tail);
        SourceQuery.forEachRow(connection, sql, parameters, row -> {
            // Some servers compare these names without regard to case, even where it tells two tables apart.
            TableName table = name(row.getString("in_database"), row.getString("table_name"));
            if (table.database().equals(database) && tables.contains(table.table())) {
                handler.accept(table, row);
            }
        });
    }

    TableName name(String inDatabase, String table) {
        return new TableName(server.trackedName(inDatabase), server.trackedName(table));
    }
}
