package dev.sideduck.proxy.sql.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A FROM clause as written. */
public sealed interface From {
    /** A table, a view or a common table expression. */
    record Table(@Nullable String database, String name, String alias) implements From {}

    /** A subquery; without {@code columns} its labels apply. */
    record Derived(Query query, String alias, List<String> columns, boolean lateral) implements From {}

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
