/** Who may log in, and what each may read. */
@NullMarked
package dev.sideduck.proxy.auth;

import org.jspecify.annotations.NullMarked;
