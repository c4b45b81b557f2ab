package dev.sideduck.benchmarks.report;

import java.util.OptionalDouble;

/** How many times better one median is than another from the same run. Below 1 is worse. */
record Ratio(String work, String subject, String baseline, double timesBetter, OptionalDouble target) {
    String row() {
        String goal = target.isEmpty() ? "" : Report.number(target.getAsDouble()) + "x";
        String verdict = target.isEmpty() ? "" : timesBetter >= target.getAsDouble() ? "met" : "**missed**";
        return Report.row(work, subject, baseline, Report.number(timesBetter) + "x", goal, verdict);
    }
}
