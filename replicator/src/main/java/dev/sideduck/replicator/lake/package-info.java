/** Keeps Apache Iceberg tables equal to the copy. */
@NullMarked
package dev.sideduck.replicator.lake;

import org.jspecify.annotations.NullMarked;
