package dev.sideduck.proxy.engine;

import org.jspecify.annotations.Nullable;

/** A statement as its client sent it, which is how MySQL gets it. */
@FunctionalInterface
public interface Forwardable {
    /** Passes it on over the session's own connection, and the answer back. False if that was an error. */
    boolean forward();

    /** Runs it on a shared connection that holds no state. Null if that fails in any way, and nothing was sent back. */
    default Outcome.@Nullable LookedUp lookUp() {
        return null;
    }
}
