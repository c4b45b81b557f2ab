package dev.sideduck.replicator.apply;

import dev.sideduck.replicator.Drift;
import java.util.List;

/** Ends the session just before new columns, as the drift policy asks. */
public final class DriftPauseException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient List<Drift> drifts;

    DriftPauseException(List<Drift> drifts) {
        super(describe(drifts));
        this.drifts = drifts;
    }

    public static String describe(List<Drift> drifts) {
        return "Paused before the new columns "
                + drifts.stream()
                        .map(drift -> drift.table() + "." + drift.column())
                        .toList() + ". Resume to add them, or first set the drift policy to skip.";
    }

    public List<Drift> drifts() {
        return drifts;
    }
}
