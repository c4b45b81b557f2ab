package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the tables and views that exist on the source but cannot be replicated. */
record AccessInspector(Connection connection, SourceServer server) {
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);
    private static final String TABLES =
            "SELECT table_schema, table_name, table_type, engine FROM information_schema.tables WHERE ";

    /** A row of {@code information_schema.tables}. */
    private record Entry(
            TableName name, String type, @Nullable String engine) {
        Optional<String> refusal() {
            return switch (type) {
                case "SYSTEM VERSIONED" -> Optional.of(LeftOutReasons.SYSTEM_VERSIONED);
                case "SEQUENCE" -> Optional.of(LeftOutReasons.SEQUENCE);
                default -> Optional.ofNullable(engine).flatMap(LeftOutReasons::ofEngine);
            };
        }
    }

    Map<TableName, String> leftOut(Collection<String> databases) throws SQLException {
        Map<TableName, String> reasons = new TreeMap<>();
        boolean anyMyIsam = false;
        for (String database : databases) {
            boolean readsAll = mayReadDatabase(database);
            for (Entry entry : entries("table_schema = ? AND table_type <> 'VIEW'", database)) {
                anyMyIsam |= "MyISAM".equals(entry.engine());
                refusal(entry.name(), entry.refusal(), readsAll || mayReadTable(entry.name()))
                        .ifPresent(reason -> reasons.put(entry.name(), reason));
            }
            hiddenViews(database).forEach(view -> reasons.put(view, LeftOutReasons.hiddenView(view)));
        }
        if (anyMyIsam) {
            entries("engine = ?", "MRG_MyISAM").forEach(merge -> reasons.put(merge.name(), LeftOutReasons.MERGE));
        }
        return reasons;
    }

    List<TableName> hiddenViews(String database) throws SQLException {
        List<TableName> views = new ArrayList<>();
        SourceQuery.forEachRow(
                connection,
                "SELECT table_name FROM information_schema.views WHERE table_schema = ? AND view_definition = '' ORDER BY 1",
                List.of(database),
                row -> views.add(new TableName(server.trackedName(database), server.trackedName(row.getString(1)))));
        return views;
    }

    TableAccess access(TableName table) throws SQLException {
        boolean whole = mayReadDatabase(table.database()) || mayReadTable(table);
        Optional<Entry> entry = entries("table_schema = ? AND table_name = ?", table.database(), table.table()).stream()
                .filter(found -> found.name().equals(table))
                .findFirst();
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        if (!whole) {
            new DictionaryRows(connection, server, table.database(), Set.of(table.table()))
                    .forEachRow(
                            "columns",
                            "column_name",
                            "AND privileges LIKE '%select%'",
                            (unused, row) -> columns.add(row.getString("column_name")));
        }
        return new TableAccess(
                entry.map(Entry::engine).orElse(null),
                whole,
                columns,
                refusal(table, entry.flatMap(Entry::refusal), whole));
    }

    /** A MERGE table must be known as one even if it cannot be read, as writes through it change its parts. */
    private static Optional<String> refusal(TableName table, Optional<String> ofItsKind, boolean readable) {
        return readable || ofItsKind.equals(Optional.of(LeftOutReasons.MERGE))
                ? ofItsKind
                : Optional.of(LeftOutReasons.unreadableTable(table));
    }

    /** The server says that a table is missing only to those who could read it. */
    private boolean mayReadDatabase(String database) throws SQLException {
        return isAllowed("SELECT 1 FROM " + new TableName(database, "sideduck absent").quoted());
    }

    /** A star leaves out invisible columns, but SHOW CREATE TABLE is denied to one who has only grants on columns. */
    private boolean mayReadTable(TableName table) throws SQLException {
        return isAllowed("SELECT * FROM " + table.quoted() + " LIMIT 0")
                && isAllowed("SHOW CREATE TABLE " + table.quoted());
    }

    private boolean isAllowed(String sql) throws SQLException {
        return SourceQuery.attempt(connection, sql, row -> {})
                .filter(error -> DENIED.contains(error.getErrorCode()))
                .isEmpty();
    }

    private List<Entry> entries(String condition, String... parameters) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        SourceQuery.forEachRow(
                connection,
                TABLES + condition,
                List.of(parameters),
                row -> entries.add(new Entry(
                        new TableName(server.trackedName(row.getString(1)), server.trackedName(row.getString(2))),
                        row.getString(3),
                        row.getString(4))));
        return entries;
    }
}
