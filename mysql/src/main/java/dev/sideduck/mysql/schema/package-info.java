/** Immutable descriptions of the source's databases, tables and types, in MySQL's terms. */
@NullMarked
package dev.sideduck.mysql.schema;

import org.jspecify.annotations.NullMarked;
