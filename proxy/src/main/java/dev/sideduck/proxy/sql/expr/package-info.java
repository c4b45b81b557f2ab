/** Typed expressions: MySQL's types, conversions and comparisons, written as DuckDB SQL. */
@NullMarked
package dev.sideduck.proxy.sql.expr;

import org.jspecify.annotations.NullMarked;
