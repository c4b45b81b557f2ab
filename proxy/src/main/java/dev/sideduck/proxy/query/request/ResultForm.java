package dev.sideduck.proxy.query.request;

/** What a client can read, which decides how DuckDB's dialect gives types that MySQL lacks. */
public enum ResultForm {
    /** MySQL's types where they fit, and otherwise text. */
    MYSQL,
    /** As {@link #MYSQL}, but dates too are DuckDB's text, which can say {@code infinity}. */
    TEXT,
    /** DuckDB's own Arrow types, whatever the columns' MySQL types say. */
    ARROW
}
