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
            int quote = sql.indexOf('\'');
            if (quote < 1 || sql.charAt(quote - 1) != '\\') {
                // Other dictionaries show question marks for the characters beyond utf8mb3.
                return Optional.of(sql).filter(text -> !text.contains("?"));
            }
            // MySQL 8 escapes the text once more, and takes each of its bytes for a character.
            String unescaped = SqlText.unquote("'" + sql + "'", true);
            String decoded = new String(unescaped.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
            return Optional.of(decoded)
                    .filter(text -> unescaped.chars().allMatch(c -> c <= 0xFF) && text.indexOf('\uFFFD') < 0);
        }
    }
}
