package dev.sideduck.replicator.ddl;

import java.util.Locale;
import java.util.Set;

/**
 * A piece of a statement.
 *
 * @param value without quotes and escapes; hex digits for {@link Kind#BYTES}
 */
record Token(Kind kind, String value, int start, int end) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        BYTES,
        SYMBOL,
        END
    }

    /** A keyword in upper case or a symbol; empty for anything else. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? value.toUpperCase(Locale.ROOT) : "";
    }

    boolean is(String keyword) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equalsIgnoreCase(keyword);
    }

    boolean isAny(Set<String> keywords) {
        return keywords.contains(keyword());
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** 1 for an opening parenthesis and -1 for a closing one. */
    int nesting() {
        return is("(") ? 1 : is(")") ? -1 : 0;
    }
}
