/** Reads whole tables from the source into staging tables, while the stream goes on. */
@NullMarked
package dev.sideduck.replicator.copy;

import org.jspecify.annotations.NullMarked;
