package dev.sideduck.proxy.engine;

import dev.sideduck.proxy.result.Rows;

/** How a statement ended, unless with an error of Sideduck's. */
public sealed interface Outcome {
    Outcome DONE = new Done(0);

    /** Rows, which the caller sends and closes. */
    record Answered(Rows rows) implements Outcome {}

    /** No result. */
    record Done(long affectedRows) implements Outcome {}

    /** MySQL ran it, and the client has been sent its answer. */
    record Forwarded(boolean succeeded) implements Outcome {}
}
