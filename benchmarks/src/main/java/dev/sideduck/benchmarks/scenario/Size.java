package dev.sideduck.benchmarks.scenario;

import java.time.Duration;

/** How much data and time the scenarios take. */
public enum Size {
    /** Only shows that everything runs. */
    TINY(0.005, 1, Duration.ofSeconds(1)),
    QUICK(0.1, 3, Duration.ofSeconds(5)),
    FULL(1, 3, Duration.ofSeconds(20));

    private final double scale;
    private final int runs;
    private final long windowMillis;

    Size(double scale, int runs, Duration window) {
        this.scale = scale;
        this.runs = runs;
        this.windowMillis = window.toMillis();
    }

    double scale() {
        return scale;
    }

    long of(long full) {
        return Math.round(full * scale);
    }

    public int runs() {
        return runs;
    }

    /** How long a steady load is watched in one run. */
    Duration window() {
        return Duration.ofMillis(windowMillis);
    }
}
