/** Writes result columns and values as MySQL would send them. */
@NullMarked
package dev.sideduck.proxy.result;

import org.jspecify.annotations.NullMarked;
