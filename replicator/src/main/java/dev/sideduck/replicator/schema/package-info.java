/** Immutable descriptions of the source's databases, tables and types, in MySQL's terms. */
@NullMarked
package dev.sideduck.replicator.schema;

import org.jspecify.annotations.NullMarked;
