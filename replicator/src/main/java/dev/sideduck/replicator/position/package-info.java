/** Places in the source's history: binlog offsets and GTID sets. */
@NullMarked
package dev.sideduck.replicator.position;

import org.jspecify.annotations.NullMarked;
