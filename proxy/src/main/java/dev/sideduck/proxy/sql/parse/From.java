package dev.sideduck.proxy.sql.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A FROM clause as written. */
public sealed interface From {
    /** A table, a view or a common table expression. */
    record Table(@Nullable String database, String name, String alias) implements From {}

    /** A subquery; without {@code columns} its labels apply. */
    record Derived(Query query, String alias, List<String> columns, boolean lateral) implements From {}

    /** JSON_TABLE, whose {@code rows} are of the role NESTED. */
    record JsonTable(Node document, JsonColumn rows, String alias) implements From {}

    /**
     * An entry of JSON_TABLE's COLUMNS.
     *
     * @param role ORDINALITY, EXISTS, PATH or NESTED
     * @param onEmpty the default's JSON text, which is {@code null} for NULL and empty for ERROR
     */
    record JsonColumn(
            String role,
            String name,
            String type,
            String path,
            String onEmpty,
            String onError,
            List<JsonColumn> nested) {}

    /** Tables in parentheses. */
    record Group(From content) implements From {}

    /** A join; a comma is an INNER one without a condition. */
    record Join(Side side, From left, From right, @Nullable Node on, List<String> using, boolean natural)
            implements From {}

    /** Whose rows a join keeps when they have no match. */
    enum Side {
        INNER,
        LEFT,
        RIGHT
    }
}
