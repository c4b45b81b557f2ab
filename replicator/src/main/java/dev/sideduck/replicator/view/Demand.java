package dev.sideduck.replicator.view;

import java.util.function.BooleanSupplier;

/** Whether any reader would gain from a commit now. Safe for use by many threads. */
public final class Demand {
    private final BooleanSupplier someoneWaits;
    private volatile Runnable onArrival = () -> {};
    private volatile boolean arrived;

    Demand(BooleanSupplier someoneWaits) {
        this.someoneWaits = someoneWaits;
    }

    /** The action runs for the first reader after each commit. */
    public void onArrival(Runnable action) {
        onArrival = action;
    }

    /** A reader has come. */
    public void arrive() {
        if (!arrived) {
            arrived = true;
            onArrival.run();
        }
    }

    public boolean isPresent() {
        return arrived || someoneWaits.getAsBoolean();
    }

    /** A commit begins, which serves the readers so far. */
    public void meet() {
        arrived = false;
    }
}
