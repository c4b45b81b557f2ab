/** Condenses a table's rows events into one delete and one insert. */
@NullMarked
package dev.sideduck.replicator.rows;

import org.jspecify.annotations.NullMarked;
