package dev.sideduck.proxy.sql.parse;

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

    public boolean isName() {
        return type == Type.WORD || type == Type.QUOTED_NAME;
    }
}
