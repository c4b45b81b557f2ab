package dev.sideduck.proxy.activity;

/** Where a statement ran. */
public enum StatementRoute {
    DUCKDB,
    MYSQL,
    /** The copy would not answer it, and it was not forwarded. */
    REFUSED
}
