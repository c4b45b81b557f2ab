/** MySQL's functions of strings, with regular expressions, hashes and encodings. */
@NullMarked
package dev.sideduck.proxy.sql.function.string;

import org.jspecify.annotations.NullMarked;
