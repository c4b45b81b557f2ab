/** Compares the copy with the source while both change, and repairs the rows that differ. */
@NullMarked
package dev.sideduck.replicator.verify;

import org.jspecify.annotations.NullMarked;
