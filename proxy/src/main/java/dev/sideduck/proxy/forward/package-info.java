/** Sends to MySQL what the copy must not or cannot answer, over one connection for each client. */
@NullMarked
package dev.sideduck.proxy.forward;

import org.jspecify.annotations.NullMarked;
