package dev.sideduck.proxy.engine;

import dev.sideduck.proxy.result.Rows;
import java.util.List;

/** How a statement ended, unless with an error of Sideduck's. */
public sealed interface Outcome {
    Done DONE = new Done(0, 0);

    /** Rows, which the caller sends and closes. */
    record Answered(Rows rows) implements Outcome {}

    /** MySQL's answer to a lookup, which the caller sends: the payloads of the column definitions, then those of the rows. */
    record LookedUp(int columns, List<byte[]> payloads) implements Outcome {}

    /** No result. */
    record Done(long affectedRows, long insertId) implements Outcome {}

    /** MySQL ran it, and the client has been sent its answer. */
    record Forwarded(boolean succeeded) implements Outcome {}
}
