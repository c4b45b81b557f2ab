/** Reads MySQL's text into a small syntax tree. What the tree cannot hold is refused. */
@NullMarked
package dev.sideduck.proxy.sql.parse;

import org.jspecify.annotations.NullMarked;
