package dev.sideduck.replicator.pipeline;

/** What ended the last session, with the remedy. */
public record Trouble(String message, Severity severity) {
    /** How long it lasts. */
    public enum Severity {
        /** Until the next connection. */
        DISCONNECTED,
        /** Until the copy gets further. */
        STALLED,
        /** As long, and trying again will not help by itself. */
        STOPPED,
        /** Until the address is put right, or an administrator accepts this source. */
        WRONG_SOURCE
    }

    public boolean needsOperator() {
        return severity == Severity.STOPPED || severity == Severity.WRONG_SOURCE;
    }
}
