/** Reads the binlog and groups its events into transactions. Rows stay raw bytes. */
@NullMarked
package dev.sideduck.replicator.binlog;

import org.jspecify.annotations.NullMarked;
