/** The state of one client's connection: its variables, default database and transaction. */
@NullMarked
package dev.sideduck.proxy.session;

import org.jspecify.annotations.NullMarked;
