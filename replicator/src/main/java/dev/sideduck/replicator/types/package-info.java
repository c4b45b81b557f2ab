/** One codec per type family: its DuckDB type, and how to decode it from a snapshot and from the binlog. */
@NullMarked
package dev.sideduck.replicator.types;

import org.jspecify.annotations.NullMarked;
