/** A client's session, for either port: who may do what, where a statement runs, and how it runs on the copy. */
@NullMarked
package dev.sideduck.proxy.engine;

import org.jspecify.annotations.NullMarked;
