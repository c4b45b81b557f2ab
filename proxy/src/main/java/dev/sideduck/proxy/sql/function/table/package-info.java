/** Finds a function by its name, and joins the families that know nothing of each other. */
@NullMarked
package dev.sideduck.proxy.sql.function.table;

import org.jspecify.annotations.NullMarked;
