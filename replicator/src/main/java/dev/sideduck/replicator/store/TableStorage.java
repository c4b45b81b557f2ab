package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.batch.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, alters, moves and drops the tables that hold rows, with their {@link Spacers}. One for each connection. */
public final class TableStorage {
    /** Starts the name of a table that is being filled, and that no query reads. */
    public static final String STAGING_PREFIX = "_sideduck_copy_";

    private static final String HERE = " WHERE database_name = '" + DuckSql.DATABASE + "'";
    private static final Pattern UP_TO_COLUMNS = Pattern.compile("CREATE TABLE (\"[^\"]*\"|[^\"(])*");
    private static final int MOST_KNOWN = 50_000;

    private final StoreConnection store;
    private final Database database;
    // Whether a table has spacers, by its name in lower case. Only the connection that writes a table changes that.
    private final Map<String, Boolean> known = new HashMap<>();
    private final Map<String, List<PathColumn>> knownPaths = new HashMap<>();
    private @Nullable Predicate<TableName> behindViews;
    private boolean uncommitted;

    TableStorage(StoreConnection store, Database database) {
        this.store = store;
        this.database = database;
    }

    /** A staging table may have several writers, so it gets its column for spacers at once. */
    public void create(TableLayout layout) {
        TableName name = layout.storedName();
        database.requireRoomFor(layout.columns().size());
        createSchema(name);
        boolean spaced = isStaging(name) && layout.mayHoldLongRows();
        store.execute("CREATE TABLE " + DuckSql.table(spaced ? Spacers.tableBehind(name) : name) + " ("
                + layout.declarations() + (spaced ? ", " + Spacers.COLUMN + " UINTEGER)" : ")"));
        created(name, spaced);
    }

    /** Copies a table with its columns' compression. */
    public void copy(TableName from, TableName to) {
        boolean spaced = hasSpacers(from);
        TableName target = spaced ? Spacers.tableBehind(to) : to;
        createLike(physical(from), target);
        store.execute("INSERT INTO " + DuckSql.table(target) + " FROM " + DuckSql.table(physical(from)));
        created(to, spaced);
    }

    /**
     * The same in the order of some columns, if any, and with further path columns. Spacers are made anew, as they must
     * follow their rows.
     */
    public void rewrite(TableLayout from, TableName to, List<String> orderBy, List<PathColumn> morePaths) {
        boolean spaced = hasSpacers(from.storedName());
        boolean hides = spaced || !morePaths.isEmpty();
        TableName target = hides ? Spacers.tableBehind(to) : to;
        createLike(physical(from.storedName()), target);
        String add = "ALTER TABLE " + DuckSql.table(target) + " ADD COLUMN ";
        if (hides && !spaced) {
            store.execute(add + Spacers.COLUMN + " UINTEGER");
        }
        morePaths.stream()
                .filter(path -> !pathColumns(from.storedName()).contains(path))
                .forEach(path -> store.execute(add + path.sqlName() + " VARCHAR"));
        created(to, hides);
        String select = "FROM " + from.sqlName()
                + (orderBy.isEmpty()
                        ? ""
                        : orderBy.stream()
                                .map(DuckSql::identifier)
                                .collect(Collectors.joining(", ", " ORDER BY ", "")));
        store.execute(new TableRows(store, from.in(to))
                .insertion(select, spaced && spacerCount(physical(from.storedName())) > 0));
    }

    private void createLike(TableName source, TableName target) {
        String definition = store
                .query(
                        "SELECT sql, schema_name FROM duckdb_tables()" + HERE + " AND table_name = ?",
                        row -> key(new TableName(row.getString(2), source.table()))
                                        .equals(key(source))
                                ? row.getString(1)
                                : "",
                        source.table())
                .stream()
                .collect(Collectors.joining());
        createSchema(target);
        store.execute("CREATE TABLE " + DuckSql.table(target)
                + UP_TO_COLUMNS.matcher(definition).replaceFirst(""));
    }

    /** Sorts a staging table that has one writer, unless its rows are too long for that. */
    public void sort(TableLayout layout, List<String> orderBy) {
        TableName name = layout.storedName();
        if (canSort(name)) {
            boolean spaced = hasSpacers(name);
            TableName sorted = new TableName(name.database(), name.table() + " sorted");
            rewrite(layout, sorted, orderBy, List.of());
            drop(name);
            store.execute("DROP VIEW IF EXISTS " + DuckSql.table(sorted));
            rename(physical(sorted), spaced ? Spacers.tableBehind(name) : name);
            forget(sorted);
            created(name, spaced);
        }
    }

    /** Finishes a table that was created under the name of one with spacers, or takes note of a plain one. */
    public void created(TableName name, boolean spaced) {
        behindViews = spaced ? null : behindViews;
        known.put(key(name), spaced);
        knownPaths.remove(key(name));
        uncommitted = true;
        if (spaced) {
            store.execute("CREATE OR REPLACE VIEW " + DuckSql.table(name) + " AS "
                    + Spacers.hidden(DuckSql.table(Spacers.tableBehind(name)), pathColumns(name)));
        }
    }

    public List<PathColumn> pathColumns(TableName name) {
        return !hasSpacers(name)
                ? List.of()
                : knownPaths.computeIfAbsent(
                        key(name),
                        unknown -> store
                                .query(
                                        "DESCRIBE " + DuckSql.table(Spacers.tableBehind(name)),
                                        row -> PathColumn.named(row.getString(1)))
                                .stream()
                                .flatMap(Optional::stream)
                                .toList());
    }

    /** Runs clauses of ALTER TABLE. Path columns go, as their documents may be renamed or dropped. */
    public void alter(TableName name, int columnsAfter, List<String> clauses) {
        database.requireRoomFor(columnsAfter);
        List<String> all = Stream.concat(
                        pathColumns(name).stream().map(path -> "DROP COLUMN " + path.sqlName()), clauses.stream())
                .toList();
        all.forEach(clause -> store.execute("ALTER TABLE " + DuckSql.table(physical(name)) + " " + clause));
        if (!all.isEmpty()) {
            created(name, hasSpacers(name));
        }
    }

    /** DuckDB cannot move a table to another schema, so that takes a copy. A table without long rows loses its view. */
    public void move(TableName from, TableName to) {
        if (!lowerCase(from.database()).equals(lowerCase(to.database()))) {
            copy(from, to);
            drop(from);
            return;
        }
        TableName table = physical(from);
        boolean spaced = hasSpacers(from) && (!pathColumns(from).isEmpty() || spacerCount(table) > 0);
        if (hasSpacers(from)) {
            store.execute("DROP VIEW " + DuckSql.table(from));
            if (!spaced) {
                store.execute("ALTER TABLE " + DuckSql.table(table) + " DROP COLUMN " + Spacers.COLUMN);
            }
        }
        rename(table, spaced ? Spacers.tableBehind(to) : to);
        forget(from);
        created(to, spaced);
    }

    /** Drops the table if there is one. */
    public void drop(TableName name) {
        if (hasSpacers(name)) {
            store.execute("DROP VIEW IF EXISTS " + DuckSql.table(name));
        }
        store.execute("DROP TABLE IF EXISTS " + DuckSql.table(physical(name)));
        forget(name);
        uncommitted = true;
    }

    /** Drops the staging tables of all other copies, and the schemas that are left empty. */
    public void dropStagingExcept(Set<Long> ids) {
        names("SELECT schema_name, table_name FROM duckdb_tables()" + HERE).stream()
                .map(Spacers::visibleName)
                .filter(name -> isStaging(name)
                        && !ids.contains(Long.parseLong(name.table().substring(STAGING_PREFIX.length()))))
                .forEach(this::drop);
        store.query(
                        "SELECT schema_name FROM duckdb_schemas()" + HERE
                                + " AND NOT internal AND schema_name <> 'main' EXCEPT SELECT schema_name FROM duckdb_tables()"
                                + HERE,
                        row -> row.getString(1))
                .forEach(schema -> store.execute(
                        "DROP SCHEMA " + DuckSql.DATABASE + "." + DuckSql.identifier(schema) + " CASCADE"));
    }

    /** For each table, the rows that take up space, the deleted ones included and live spacers left out. */
    public Map<TableName, Long> storedRows() {
        Map<TableName, Long> rows = new HashMap<>();
        for (Map.Entry<TableName, Long> table : store.query(
                "SELECT schema_name, table_name, estimated_size FROM duckdb_tables()" + HERE,
                row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getLong(3)))) {
            TableName name = Spacers.visibleName(table.getKey());
            rows.put(name, table.getValue() - (name.equals(table.getKey()) ? 0 : spacerCount(table.getKey())));
        }
        return rows;
    }

    /** A sort brings long rows together again, so a table that is mostly spacers cannot have one. */
    public boolean canSort(TableName name) {
        return !hasSpacers(name) || spacerCount(physical(name)) < store.count(DuckSql.table(name));
    }

    /** The table that holds the rows which are read under a name. */
    public TableName physical(TableName name) {
        return hasSpacers(name) ? Spacers.tableBehind(name) : name;
    }

    public boolean hasSpacers(TableName name) {
        String key = key(name);
        if (known.size() > MOST_KNOWN) {
            known.clear();
        }
        if (!known.containsKey(key)) {
            views().forEach(view -> known.put(key(view), true));
        }
        return known.computeIfAbsent(key, plain -> false);
    }

    /** Which tables are behind a view in the open transaction. It is the same object until this connection changes one. */
    public Predicate<TableName> behindViews() {
        if (behindViews == null) {
            Set<String> keys = views().stream().map(TableStorage::key).collect(Collectors.toSet());
            behindViews = name -> keys.contains(key(name));
        }
        return behindViews;
    }

    List<TableName> views() {
        return names("SELECT schema_name, view_name FROM duckdb_views()" + HERE + " AND NOT internal");
    }

    /** Readies a table for a long row, and returns whether it takes spacers. */
    boolean allowSpacers(TableName name) {
        database.noteLongRows();
        if (!hasSpacers(name) && !isStaging(name)) {
            store.execute("ALTER TABLE " + DuckSql.table(name) + " ADD COLUMN " + Spacers.COLUMN + " UINTEGER");
            rename(name, Spacers.tableBehind(name));
            created(name, true);
        }
        return hasSpacers(name);
    }

    void ended(boolean committed) {
        if (uncommitted && !committed) {
            behindViews = null;
            knownPaths.clear();
            known.clear();
        }
        uncommitted = false;
    }

    private void forget(TableName name) {
        behindViews = hasSpacers(name) ? null : behindViews;
        known.remove(key(name));
        knownPaths.remove(key(name));
    }

    private long spacerCount(TableName table) {
        return store.count(DuckSql.table(table) + " WHERE " + Spacers.COLUMN + " IS NOT NULL");
    }

    private void rename(TableName from, TableName to) {
        store.execute("ALTER TABLE " + DuckSql.table(from) + " RENAME TO " + DuckSql.identifier(to.table()));
    }

    public void createSchema(TableName table) {
        store.execute("CREATE SCHEMA IF NOT EXISTS " + DuckSql.DATABASE + "." + DuckSql.identifier(table.database()));
    }

    private List<TableName> names(String select) {
        return store.query(select, row -> new TableName(row.getString(1), row.getString(2)));
    }

    private static boolean isStaging(TableName name) {
        return name.table().startsWith(STAGING_PREFIX);
    }

    private static String key(TableName name) {
        return lowerCase(DuckSql.table(name));
    }

    /** DuckDB ignores the case of ASCII letters in names, and of no others. */
    public static String lowerCase(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 0x80 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }
}
