/** Runs one MySQL statement against the copy: a query, or SET, SHOW, USE, COMMIT and the like. */
@NullMarked
package dev.sideduck.proxy.statement;

import org.jspecify.annotations.NullMarked;
