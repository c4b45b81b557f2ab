package dev.sideduck.replicator;

/** What to do with a column that appears on the source. */
public enum DriftPolicy {
    ADD,
    /** Leave it out, with a warning. */
    SKIP,
    /** Stop before the change until someone resumes. */
    PAUSE
}
