/** Which statements run and have run, by shape. Nothing here keeps or logs a literal. */
@NullMarked
package dev.sideduck.proxy.activity;

import org.jspecify.annotations.NullMarked;
