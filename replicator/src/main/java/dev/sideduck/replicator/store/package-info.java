/** The DuckDB file: the tables' copies, and in the schema {@code _sideduck} all that replication must remember. */
@NullMarked
package dev.sideduck.replicator.store;

import org.jspecify.annotations.NullMarked;
