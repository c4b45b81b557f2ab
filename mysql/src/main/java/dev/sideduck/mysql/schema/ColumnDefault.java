package dev.sideduck.mysql.schema;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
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

    /** A generated column, with its expression as the statement or the source's dictionary gave it. */
    record Generated(String sql, boolean stored) implements ColumnDefault {
        /** The expression as a query in the default SQL mode would have it; empty if characters may have been lost. */
        public Optional<String> expression() {
            // Other dictionaries than MySQL 8's show question marks for the characters beyond utf8mb3.
            return Optional.of(text()).filter(text -> !text.contains(isEscaped() ? "\uFFFD" : "?"));
        }

        /** The expression, good for its names at least. */
        public String text() {
            return isEscaped()
                    ? new String(
                            SqlText.unquote("'" + sql + "'", true).getBytes(StandardCharsets.ISO_8859_1),
                            StandardCharsets.UTF_8)
                    : sql;
        }

        /** MySQL 8 escapes the text once more, and takes each of its bytes for a character. */
        private boolean isEscaped() {
            int quote = sql.indexOf('\'');
            return quote > 0 && sql.charAt(quote - 1) == '\\';
        }
    }
}
