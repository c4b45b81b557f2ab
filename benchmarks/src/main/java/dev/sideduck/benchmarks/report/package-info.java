/** Samples, their medians and ratios, and the report that shows them. */
@NullMarked
package dev.sideduck.benchmarks.report;

import org.jspecify.annotations.NullMarked;
