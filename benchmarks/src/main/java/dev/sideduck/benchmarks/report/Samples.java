package dev.sideduck.benchmarks.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Repeated readings of one quantity. */
public final class Samples {
    private final List<Double> sorted = new ArrayList<>();

    public void add(double value) {
        int found = Collections.binarySearch(sorted, value);
        sorted.add(found < 0 ? -found - 1 : found, value);
    }

    public int count() {
        return sorted.size();
    }

    public double median() {
        return quantile(0.5);
    }

    /** Interpolates between the two nearest readings. */
    public double quantile(double share) {
        double rank = share * (sorted.size() - 1);
        double below = sorted.get((int) Math.floor(rank));
        return below + (rank - Math.floor(rank)) * (sorted.get((int) Math.ceil(rank)) - below);
    }
}
