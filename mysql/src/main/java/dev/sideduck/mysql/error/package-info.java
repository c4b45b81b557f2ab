/** The errors that clients see, on either port. */
@NullMarked
package dev.sideduck.mysql.error;

import org.jspecify.annotations.NullMarked;
