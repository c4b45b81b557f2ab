package dev.sideduck.mysql.syntax;

import java.util.Locale;
import java.util.Set;

/**
 * One token and its place in the statement.
 *
 * @param text as written, except that quotes and escapes are resolved, and HEX and BITS have their digits only
 */
public record Token(Type type, String text, int start, int end) {
    /** The kinds of token. */
    public enum Type {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        HEX,
        BITS,
        PARAMETER,
        USER_VARIABLE,
        SYSTEM_VARIABLE,
        SYMBOL
    }

    /** Whether this is the given keyword or symbol. */
    public boolean is(String word) {
        return (type == Type.WORD || type == Type.SYMBOL) && text.equalsIgnoreCase(word);
    }

    public boolean isAny(Set<String> keywords) {
        return keywords.contains(keyword());
    }

    /** A word in upper case or a symbol; empty for any other token. */
    public String keyword() {
        return type == Type.WORD ? text.toUpperCase(Locale.ROOT) : type == Type.SYMBOL ? text : "";
    }

    /** 1 for an opening parenthesis and -1 for a closing one. */
    public int nesting() {
        return type != Type.SYMBOL ? 0 : text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
    }

    public boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }
}
