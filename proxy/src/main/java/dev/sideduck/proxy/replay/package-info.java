/** Tries a server's logged reads on MySQL and on a running sidecar, and reports what would move. */
@NullMarked
package dev.sideduck.proxy.replay;

import org.jspecify.annotations.NullMarked;
