/** Reads a client's statement into a {@link dev.sideduck.proxy.statement.ClientStatement}. Nothing here runs one. */
@NullMarked
package dev.sideduck.proxy.statement;

import org.jspecify.annotations.NullMarked;
