package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Samples;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;

/** Numbered writes to the narrow table's first row, whose way into a copy is timed. */
final class Probes {

    private final NavigableMap<Long, Instant> committed = new ConcurrentSkipListMap<>();
    private volatile long latest;

    Probes(Connection source) {
        latest = Long.parseLong(RunSql.value(source, Source.READ_PROBE));
    }

    /** For one thread at a time. */
    void write(Connection source) {
        long number = latest + 1;
        RunSql.execute(source, "UPDATE t SET quantity = " + number + " WHERE id = 1");
        committed.put(number, Instant.now());
        latest = number;
    }

    long latest() {
        return latest;
    }

    /** The milliseconds from each commit to the first sighting of its number or a later one. */
    Samples delays(NavigableMap<Long, Instant> sightings) {
        Samples delays = new Samples();
        for (Map.Entry<Long, Instant> probe : committed.entrySet()) {
            Instant seen = Objects.requireNonNull(sightings.ceilingEntry(probe.getKey()))
                    .getValue();
            delays.add(1000 * Stopwatch.seconds(probe.getValue(), seen));
        }
        return delays;
    }
}
