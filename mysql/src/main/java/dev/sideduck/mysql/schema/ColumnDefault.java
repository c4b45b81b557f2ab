package dev.sideduck.mysql.schema;

import org.jspecify.annotations.Nullable;

/** What a column holds when a statement gives it no value. */
public sealed interface ColumnDefault {
    /** No DEFAULT on a NOT NULL column. */
    record None() implements ColumnDefault {}

    /**
     * A value, or NULL, already converted to the column's type and written as MySQL shows it, except: no zero fill, BIT
     * as a decimal number, binary strings as hex digits, floats with all their digits, TIMESTAMP in UTC.
     */
    record Constant(@Nullable String text) implements ColumnDefault {}

    /** Anything that Sideduck cannot work out itself, such as {@code CURRENT_TIMESTAMP}. */
    record Computed(String sql) implements ColumnDefault {}

    /** A generated column. */
    record Generated(String sql, boolean stored) implements ColumnDefault {}
}
