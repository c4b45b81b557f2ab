/** Column batches, and their way into DuckDB through Arrow. */
@NullMarked
package dev.sideduck.replicator.batch;

import org.jspecify.annotations.NullMarked;
