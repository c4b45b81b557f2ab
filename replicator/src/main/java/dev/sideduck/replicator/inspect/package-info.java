/** Reads the source's settings and definitions as they are now, with no more than the SELECT privilege. */
@NullMarked
package dev.sideduck.replicator.inspect;

import org.jspecify.annotations.NullMarked;
