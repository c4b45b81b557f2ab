package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A FROM clause, or a part of one.
 *
 * @param columns those that an unqualified name can mean, in the order of {@code *}
 */
record BoundFrom(
        String sql, List<Column> columns, List<Source> sources, RowOrder order, List<Dependency> dependencies) {
    static final BoundFrom NONE = named(List.of(), List.of());

    /** Tables that serve only to look up names. */
    static BoundFrom named(List<Column> columns, List<Source> sources) {
        return new BoundFrom("", columns, sources, RowOrder.NONE, List.of());
    }

    /**
     * One table under its alias.
     *
     * @param complete false if the source has columns that the copy has not
     * @param described whether {@code dependencies} has all that MySQL knows about it
     * @param merged whether MySQL merges it into the query, and so labels its columns as they are defined
     * @param scan set if FROM names the stored table itself
     */
    record Source(
            @Nullable String database,
            String alias,
            boolean ignoresCase,
            boolean complete,
            boolean described,
            boolean merged,
            @Nullable StoredScan scan) {
        /** A view, a subquery or a virtual table. */
        static Source computed(@Nullable String database, String alias, boolean ignoresCase, boolean merged) {
            return new Source(database, alias, ignoresCase, true, false, merged, null);
        }

        boolean isCalled(@Nullable String databaseName, String tableName) {
            return same(alias, tableName)
                    && (databaseName == null || (database != null && same(database, databaseName)));
        }

        private boolean same(String one, String other) {
            return ignoresCase ? one.equalsIgnoreCase(other) : one.equals(other);
        }
    }

    /**
     * A column of a table.
     *
     * @param merged whether USING has made one column of it and another, so that only a qualified name reaches it
     * @param ordinal its place in its own table
     * @param hidesNullAsZero whether it is a DATE or DATETIME declared NOT NULL
     */
    record Column(Source source, Field field, int ordinal, boolean invisible, boolean merged, boolean hidesNullAsZero) {
        static Column of(Source source, Field field, int ordinal, boolean invisible, boolean declared) {
            ColumnType type = field.value().type();
            boolean date = type instanceof ColumnType.Date || type instanceof ColumnType.DateTime;
            return new Column(
                    source,
                    field,
                    ordinal,
                    invisible,
                    false,
                    declared && date && !field.value().nullable());
        }

        Node.Name qualifiedName() {
            return new Node.Name(source.database(), source.alias(), field.name());
        }

        Column nullable() {
            return with(field.with(field.value().withNullable(true)));
        }

        Column with(Field other) {
            return new Column(source, other, ordinal, invisible, merged, hidesNullAsZero);
        }

        Column mergedAway() {
            return new Column(source, field, ordinal, invisible, true, hidesNullAsZero);
        }
    }

    @Nullable
    Column find(Node.Name name, String clause) {
        Column found = null;
        for (Column column : columns) {
            boolean reached = column.field().name().equalsIgnoreCase(name.column())
                    && (name.table() == null
                            ? !column.merged()
                            : column.source().isCalled(name.database(), name.table()));
            if (reached && found != null) {
                throw ambiguous(name, clause);
            }
            found = reached ? column : found;
        }
        return found;
    }

    /** How many columns an unqualified name could mean. */
    long count(String name) {
        return columns.stream()
                .filter(column -> !column.merged() && column.field().name().equalsIgnoreCase(name))
                .count();
    }

    /** The stored table, if it is the only one. */
    @Nullable
    StoredScan onlyScan() {
        return sources.size() == 1 ? sources.get(0).scan() : null;
    }

    static QueryException ambiguous(Node.Name name, String clause) {
        return new QueryException(ErrorCode.AMBIGUOUS_COLUMN, "Column '" + name + "' in " + clause + " is ambiguous");
    }

    boolean complete() {
        return sources.stream().allMatch(Source::complete);
    }

    /** The same tables where an outer join may find no row in them. */
    BoundFrom nullable() {
        return new BoundFrom(sql, columns.stream().map(Column::nullable).toList(), sources, order, dependencies);
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
