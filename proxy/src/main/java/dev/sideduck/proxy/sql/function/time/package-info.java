/** MySQL's functions of dates and times. */
@NullMarked
package dev.sideduck.proxy.sql.function.time;

import org.jspecify.annotations.NullMarked;
