package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.report.Report;

/** One measurement, on a server and data of its own. */
@FunctionalInterface
public interface Scenario {
    void run(RunOptions plan, Report report) throws Exception;
}
