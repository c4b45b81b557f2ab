/** The tables and the writes that the scenarios use. */
@NullMarked
package dev.sideduck.benchmarks.data;

import org.jspecify.annotations.NullMarked;
