/** MySQL's JSON functions. */
@NullMarked
package dev.sideduck.proxy.sql.function.json;

import org.jspecify.annotations.NullMarked;
