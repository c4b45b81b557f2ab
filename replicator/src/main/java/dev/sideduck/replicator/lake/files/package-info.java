/** The files of one Iceberg table, which DuckDB writes and reads. */
@NullMarked
package dev.sideduck.replicator.lake.files;

import org.jspecify.annotations.NullMarked;
