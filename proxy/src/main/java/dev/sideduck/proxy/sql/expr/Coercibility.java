package dev.sideduck.proxy.sql.expr;

/** How firmly a string holds on to its collation, from most to least. The ordinals are MySQL's numbers. */
public enum Coercibility {
    EXPLICIT,
    NONE,
    IMPLICIT,
    SYSTEM,
    LITERAL,
    NUMERIC,
    IGNORABLE
}
