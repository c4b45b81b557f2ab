package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the tables and views that cannot be replicated. None of its statements waits for a locked table. */
record AccessInspector(Connection connection, SourceServer server) {
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);

    /** A table's type and engine in {@code information_schema.tables}. */
    private record Kind(String type, @Nullable String engine) {
        static final Kind UNSEEN = new Kind("", null);

        Optional<String> refusal() {
            return switch (type) {
                case "SYSTEM VERSIONED" -> Optional.of(LeftOutReasons.SYSTEM_VERSIONED);
                case "SEQUENCE" -> Optional.of(LeftOutReasons.SEQUENCE);
                default -> Optional.ofNullable(engine).flatMap(LeftOutReasons::ofEngine);
            };
        }
    }

    Map<TableName, String> leftOut(Collection<String> databases, Collection<TableName> known) throws SQLException {
        Set<TableName> names = new TreeSet<>(known);
        Map<TableName, String> reasons = new TreeMap<>();
        for (String database : databases) {
            names.addAll(names("tables", "table_schema = ?", database));
            hiddenViews(database).forEach(view -> reasons.put(view, LeftOutReasons.hiddenView(view)));
        }
        Map<TableName, TableAccess> accesses = access(names);
        accesses.forEach((name, access) -> access.refusal().ifPresent(reason -> reasons.put(name, reason)));
        if (accesses.values().stream().anyMatch(access -> "MyISAM".equals(access.engine()))) {
            names("tables", "UPPER(engine) = ?", "MRG_MYISAM")
                    .forEach(merge -> reasons.put(merge, LeftOutReasons.MERGE));
        }
        return reasons;
    }

    List<TableName> hiddenViews(String database) throws SQLException {
        return names("views", "table_schema = ? AND view_definition = ''", database);
    }

    Map<TableName, TableAccess> access(Collection<TableName> tables) throws SQLException {
        Map<TableName, TableAccess> accesses = new TreeMap<>();
        for (DictionaryRows rows : DictionaryRows.of(connection, server, tables)) {
            Map<TableName, Kind> kinds = new HashMap<>();
            rows.forEachRow(
                    "tables",
                    "table_type, engine",
                    "",
                    (table, row) -> kinds.put(table, new Kind(row.getString("table_type"), row.getString("engine"))));
            // The server says that a table is missing only to those who could read it.
            boolean readsAll = isAllowed(
                    "SELECT 1 FROM " + new TableName(rows.database(), "sideduck absent").quoted() + " LIMIT 0");
            Set<TableName> withDeniedColumns = new HashSet<>();
            if (!readsAll) {
                rows.forEachRow(
                        "columns",
                        "privileges",
                        "AND privileges NOT LIKE '%select%'",
                        (table, row) -> withDeniedColumns.add(table));
            }
            for (String table : rows.tables()) {
                TableName name = new TableName(rows.database(), table);
                Kind kind = kinds.getOrDefault(name, Kind.UNSEEN);
                // Grants on columns hide the other columns, but then the definition is denied too.
                boolean readable = readsAll
                        || (!withDeniedColumns.contains(name)
                                && (kind.type().equals("VIEW") || isAllowed("SHOW CREATE TABLE " + name.quoted())));
                // A MERGE table must be known as one even if it cannot be read, as writes through it change its parts.
                boolean forItsKind = readable || kind.refusal().equals(Optional.of(LeftOutReasons.MERGE));
                accesses.put(
                        name,
                        new TableAccess(
                                kind.engine(),
                                readable,
                                forItsKind ? kind.refusal() : Optional.of(LeftOutReasons.unreadableTable(name))));
            }
        }
        return accesses;
    }

    private boolean isAllowed(String sql) throws SQLException {
        return SourceQuery.attempt(connection, sql, row -> {})
                .filter(error -> DENIED.contains(error.getErrorCode()))
                .isEmpty();
    }

    private List<TableName> names(String view, String condition, String parameter) throws SQLException {
        List<TableName> names = new ArrayList<>();
        SourceQuery.forEachRow(
                connection,
                "SELECT table_schema, table_name FROM information_schema." + view + " WHERE " + condition
                        + " ORDER BY 1, 2",
                List.of(parameter),
                row -> names.add(
                        new TableName(server.trackedName(row.getString(1)), server.trackedName(row.getString(2)))));
        return names;
    }
}
