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
record Tables(String sql, List<Column> columns, List<Source> sources, List<Dependency> dependencies) {
    static final Tables NONE = new Tables("", List.of(), List.of(), List.of());

    /**
     * One table under its alias.
     *
     * @param complete false if the source has columns that the copy has not
     * @param described whether {@code dependencies} has all that MySQL knows about it
     * @param spellsLabels whether a selected column is labelled as defined, and not as the query spells it
     * @param rowKey the columns that identify a stored table's rows, if any
     */
    record Source(
            @Nullable String database,
            String alias,
            boolean ignoresCase,
            boolean complete,
            boolean described,
            boolean spellsLabels,
            List<String> rowKey) {
        /** A view, a subquery or a virtual table. */
        static Source computed(@Nullable String database, String alias, boolean ignoresCase, boolean spellsLabels) {
            return new Source(database, alias, ignoresCase, true, false, spellsLabels, List.of());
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
        static Column of(Source source, Field field, int ordinal, boolean invisible) {
            ColumnType type = field.value().type();
            boolean date = type instanceof ColumnType.Date || type instanceof ColumnType.DateTime;
            return new Column(
                    source,
                    field,
                    ordinal,
                    invisible,
                    false,
                    date && !field.value().nullable());
        }

        Node.Name qualifiedName() {
            return new Node.Name(source.database(), source.alias(), field.name());
        }

        Column nullable() {
            return new Column(
                    source, field.with(field.value().withNullable(true)), ordinal, invisible, merged, hidesNullAsZero);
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

    static QueryException ambiguous(Node.Name name, String clause) {
        return new QueryException(ErrorCode.AMBIGUOUS_COLUMN, "Column '" + name + "' in " + clause + " is ambiguous");
    }

    boolean complete() {
        return sources.stream().allMatch(Source::complete);
    }

    /** The same tables where an outer join may find no row in them. */
    Tables nullable() {
        return new Tables(sql, columns.stream().map(Column::nullable).toList(), sources, dependencies);
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
