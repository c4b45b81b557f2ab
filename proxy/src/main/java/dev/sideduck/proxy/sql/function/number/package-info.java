/** MySQL's mathematical functions, and its casts to numbers. */
@NullMarked
package dev.sideduck.proxy.sql.function.number;

import org.jspecify.annotations.NullMarked;
