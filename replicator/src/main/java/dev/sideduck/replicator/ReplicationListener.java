package dev.sideduck.replicator;

/** Hears of replication's progress, on its threads. Implementations must not block. */
public interface ReplicationListener {
    ReplicationListener NONE = new ReplicationListener() {};

    /** What happened to rows. */
    enum Operation {
        COPY,
        INSERT,
        UPDATE,
        DELETE
    }

    default void rowsApplied(Operation operation, long rows) {}

    /** A source transaction became visible this long after its commit. */
    default void becameVisible(double seconds) {}
}
