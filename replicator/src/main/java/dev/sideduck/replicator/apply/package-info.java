/** Applies transactions, schema changes and finished copies to the store. All of it runs on the one writer thread. */
@NullMarked
package dev.sideduck.replicator.apply;

import org.jspecify.annotations.NullMarked;
