/** The one path from a client's query to its rows, for both ports and both dialects. */
@NullMarked
package dev.sideduck.proxy.query;

import org.jspecify.annotations.NullMarked;
