/** MySQL's tokens and SQL modes, for queries and for the statements in the binlog. */
@NullMarked
package dev.sideduck.mysql.syntax;

import org.jspecify.annotations.NullMarked;
