/** Runs a plan in DuckDB: connections, snapshots, slots, time and memory limits, and cancelling. */
@NullMarked
package dev.sideduck.proxy.query.execution;

import org.jspecify.annotations.NullMarked;
