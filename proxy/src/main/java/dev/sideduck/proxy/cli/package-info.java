/** The command line, and the wiring of a running sidecar. */
@NullMarked
package dev.sideduck.proxy.cli;

import org.jspecify.annotations.NullMarked;
