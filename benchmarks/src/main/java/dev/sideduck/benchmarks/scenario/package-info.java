/** The measurements. Each checks its results against MySQL. */
@NullMarked
package dev.sideduck.benchmarks.scenario;

import org.jspecify.annotations.NullMarked;
