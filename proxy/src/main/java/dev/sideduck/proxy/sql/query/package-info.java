/** Resolves a query's names and writes its clauses for DuckDB. Tables are aliased t1, t2..., and computed columns c0, c1... */
@NullMarked
package dev.sideduck.proxy.sql.query;

import org.jspecify.annotations.NullMarked;
