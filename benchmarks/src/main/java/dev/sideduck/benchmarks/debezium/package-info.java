/** Debezium's embedded engine as a baseline, in a process of its own. */
@NullMarked
package dev.sideduck.benchmarks.debezium;

import org.jspecify.annotations.NullMarked;
