/** Rewriting the tables that updates have worn. */
@NullMarked
package dev.sideduck.replicator.compact;

import org.jspecify.annotations.NullMarked;
