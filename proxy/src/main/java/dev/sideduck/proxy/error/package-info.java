/** The errors that clients see, on either port. */
@NullMarked
package dev.sideduck.proxy.error;

import org.jspecify.annotations.NullMarked;
