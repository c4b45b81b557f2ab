/** MySQL's operators and scalar functions, by family. What no family lists is refused. */
@NullMarked
package dev.sideduck.proxy.sql.function;

import org.jspecify.annotations.NullMarked;
