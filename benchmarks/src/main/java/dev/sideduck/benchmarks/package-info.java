/** The command that runs the scenarios and writes the report. */
@NullMarked
package dev.sideduck.benchmarks;

import org.jspecify.annotations.NullMarked;
