package dev.sideduck.proxy.query.request;

/** The SQL that a query is written in. */
public enum Dialect {
    MYSQL,
    DUCKDB
}
