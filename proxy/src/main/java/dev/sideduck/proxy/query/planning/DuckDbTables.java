package dev.sideduck.proxy.query.planning;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.access.Grants;
import dev.sideduck.proxy.query.access.UserRelations;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the replicated table that DuckDB would read for a name. Any other name is refused. */
final class DuckDbTables {
    private static final Pattern SYSTEM_OR_FILE = Pattern.compile("^(duckdb|pg|pragma|sqlite)_|[./]");

    private static final Pattern STAND_IN = Pattern.compile("rows_[0-9a-f]{32}");

    private final Map<String, Relation.Stored> standIns = new HashMap<>();
    private final Catalog catalog;
    private final User user;
    private final @Nullable String database;

    DuckDbTables(Catalog catalog, User user, @Nullable String database) {
        this.catalog = catalog;
        this.user = user;
        this.database = database;
    }

    /** The DuckDB schema in which unqualified names are looked up. */
    String schema() {
        String tracked = database == null || catalog.source() == null
                ? null
                : catalog.source().trackedName(database);
        return catalog.tables().entrySet().stream()
                .filter(table -> table.getKey().database().equals(tracked))
                .map(table -> table.getValue().storedName().database())
                .findFirst()
                .orElse("main");
    }

    TableName resolve(List<String> path) {
        if (path.size() > 3 || (path.size() == 3 && !fold(path.get(0)).equals(DuckSql.DATABASE))) {
            throw new QueryException(ErrorCode.UNKNOWN_TABLE, "Table '" + String.join(".", path) + "' doesn't exist");
        }
        String table = path.get(path.size() - 1);
        String owner = path.size() > 1 ? path.get(path.size() - 2) : database;
        if (owner == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        TableName found = find(path.size() > 1 ? owner : schema(), table);
        if (found != null && user.mayRead(found)) {
            return found;
        }
        TableName spelt = new TableName(owner, table);
        if (user.mayRead(spelt) && catalog.views().containsKey(spelt)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED, "'" + spelt + "' is a view, which only the mysql dialect can read");
        }
        throw UserRelations.missing(spelt, catalog, user);
    }

    /**
     * The name of a common table, folded. One that hides something unreadable is refused, so that nothing rests on the
     * gate's scopes being exactly DuckDB's.
     */
    String cteName(String name) {
        TableName hidden = find(schema(), name);
        if (SYSTEM_OR_FILE.matcher(fold(name)).find() || (hidden != null && !user.mayReadWhole(hidden))) {
            throw new QueryException(ErrorCode.NOT_SUPPORTED, "Give the common table '" + name + "' another name");
        }
        return fold(name);
    }

    /** The name under which a query may read the user's part of the table; null if the user may read all of it. */
    @Nullable
    String standIn(TableName name) {
        Relation.Stored visible = new Grants(catalog, user)
                .visiblePart(Objects.requireNonNull(catalog.tables().get(name)));
        if (visible.table().visibleRows() == null) {
            return null;
        }
        // No query can hold this text, so it can be replaced wherever it stands.
        String standIn = "rows_" + UUID.randomUUID().toString().replace("-", "");
        standIns.put(standIn, visible);
        return standIn;
    }

    /** The tables that are read under this name, if it is a stand-in. */
    @Nullable
    Set<TableName> behind(String standIn) {
        Relation.Stored visible = standIns.get(standIn);
        return visible == null
                ? null
                : Stream.concat(Stream.of(visible.table().schema().name()), visible.filterReads().stream())
                        .collect(Collectors.toSet());
    }

    /** Puts the filters in place of the stand-ins. */
    String withFilters(String sql) {
        return replaceStandIns(sql, StoredTable::sqlName);
    }

    /** For finding the types of a query's columns, on a connection that cannot see another's pending changes. */
    String withColumnsOnly(String sql) {
        return replaceStandIns(sql, table -> DuckSql.table(table.storedName()));
    }

    private String replaceStandIns(String sql, Function<StoredTable, String> from) {
        return standIns.isEmpty()
                ? sql
                : STAND_IN.matcher(sql).replaceAll(match -> {
                    Relation.Stored visible = standIns.get(match.group());
                    return Matcher.quoteReplacement(visible == null ? match.group() : select(visible.table(), from));
                });
    }

    private static String select(StoredTable table, Function<StoredTable, String> from) {
        return table.schema().columns().stream()
                .map(column -> DuckSql.identifier(column.name()))
                .collect(Collectors.joining(", ", "(SELECT ", " FROM " + from.apply(table) + ")"));
    }

    Stream<@Nullable ColumnType> columnTypes(Set<TableName> tables) {
        return tables.stream()
                .flatMap(table -> Objects.requireNonNull(catalog.tables().get(table)).schema().columns().stream())
                .map(Column::type);
    }

    private @Nullable TableName find(String schema, String table) {
        for (StoredTable stored : catalog.tables().values()) {
            TableName name = stored.storedName();
            if (same(name.table(), table) && same(name.database(), schema)) {
                return stored.schema().name();
            }
        }
        return null;
    }

    private static boolean same(String left, String right) {
        return left.length() == right.length() && fold(left).equals(fold(right));
    }

    /** DuckDB ignores the case of ASCII letters only. */
    static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }
}
