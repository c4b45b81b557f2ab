package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.replicator.ddl.ShownDefinitions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a database's views and stored functions. */
record ProgramReader(Connection connection, SourceServer server, String database) {
    List<View> views() throws SQLException {
        Map<TableName, View> found = new TreeMap<>();
        SourceQuery.forEachRow(
                connection,
                "SELECT table_name, view_definition, collation_connection, security_type FROM information_schema.views"
                        + " WHERE table_schema = ? AND view_definition <> ''",
                List.of(database),
                row -> {
                    TableName name = new TableName(server.trackedName(database), server.trackedName(row.getString(1)));
                    found.put(
                            name,
                            new View(
                                    name,
                                    List.of(),
                                    row.getString(2),
                                    name.database(),
                                    new Collation(row.getString(3)),
                                    "DEFINER".equals(row.getString(4))));
                });
        Map<TableName, List<String>> columns = columnNames(found.keySet());
        List<View> views = new ArrayList<>();
        for (View view : found.values()) {
            views.add(new View(
                    view.name(),
                    List.copyOf(columns.getOrDefault(view.name(), List.of())),
                    exactSelect(view),
                    view.defaultDatabase(),
                    view.connectionCollation(),
                    view.definerRights()));
        }
        return views;
    }

    /** MySQL 8 keeps a view's column list apart from its SELECT. */
    private Map<TableName, List<String>> columnNames(Set<TableName> views) throws SQLException {
        Map<TableName, List<String>> names = new HashMap<>();
        for (DictionaryRows rows : DictionaryRows.of(connection, server, views)) {
            rows.forEachRow(
                    "columns",
                    "column_name",
                    "ORDER BY ordinal_position",
                    (view, row) -> names.computeIfAbsent(view, unused -> new ArrayList<>())
                            .add(row.getString("column_name")));
        }
        return names;
    }

    /** The dictionary shows question marks for the characters beyond utf8mb3. */
    private String exactSelect(View view) throws SQLException {
        List<String> shown = new ArrayList<>();
        if (view.select().contains("?")) {
            SourceQuery.attempt(
                    connection,
                    "SHOW CREATE VIEW " + view.name().quoted(),
                    row -> new ShownDefinitions(server).select(row.getString(2)).ifPresent(shown::add));
        }
        return shown.isEmpty() ? view.select() : shown.get(0);
    }

    /** The dictionary's own text of a body has lost its escapes, so each function is shown. */
    List<StoredFunction> functions() throws SQLException {
        List<String> names = new ArrayList<>();
        SourceQuery.forEachRow(
                connection,
                "SELECT routine_name FROM information_schema.routines WHERE routine_schema = ? AND routine_type = 'FUNCTION'",
                List.of(database),
                row -> names.add(row.getString(1)));
        Map<TableName, StoredFunction> functions = new TreeMap<>();
        for (String written : names) {
            TableName name = new TableName(server.trackedName(database), written.toLowerCase(Locale.ROOT));
            functions.put(name, StoredFunction.unread(name));
            SourceQuery.attempt(
                    connection, "SHOW CREATE FUNCTION " + new TableName(database, written).quoted(), row -> {
                        if (row.getString(3) != null) {
                            functions.put(
                                    name,
                                    new ShownDefinitions(server)
                                            .function(
                                                    name,
                                                    row.getString(3),
                                                    SqlMode.parse(row.getString(2)),
                                                    new Collation(row.getString(5)),
                                                    new Collation(row.getString(6))));
                        }
                    });
        }
        return List.copyOf(functions.values());
    }
}
