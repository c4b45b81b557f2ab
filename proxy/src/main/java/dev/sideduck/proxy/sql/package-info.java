/** Translates MySQL queries into DuckDB queries that give MySQL's answer, and refuses all others. */
@NullMarked
package dev.sideduck.proxy.sql;

import org.jspecify.annotations.NullMarked;
