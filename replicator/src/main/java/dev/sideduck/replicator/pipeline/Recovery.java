package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.apply.NeedsCopyException;

/** What the end of one session asks of the next, before it streams. */
public sealed interface Recovery {
    /** The binlog cannot be read past the checkpoint. */
    record UnreadableBinlog() implements Recovery {}

    /** A table must be left out of the next transaction, and be copied again. */
    record FailedTable(NeedsCopyException failure) implements Recovery {}

    /** Memory ran out again and again at one place in the binlog, where queries may be to blame. */
    record ShortOfMemory() implements Recovery {}
}
