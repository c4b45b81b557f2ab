/** Tests the source and the data directory before replication starts, and says how to put each problem right. */
@NullMarked
package dev.sideduck.replicator.check;

import org.jspecify.annotations.NullMarked;
