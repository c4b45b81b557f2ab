package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.debezium.DebeziumProcess;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** A running copy in which probes can be seen to arrive. */
sealed interface Follower {
    long pid();

    /** Looks for probes until that moment. */
    void watch(Probes probes, Instant until) throws InterruptedException;

    /** When each probe was first seen, once the latest has been. */
    NavigableMap<Long, Instant> sightings(Probes probes);

    /** Seen by a plain query through the MySQL port, repeated while a probe is on its way. */
    final class Queried implements Follower, AutoCloseable {
        private static final long PAUSE_NANOS = 1_000_000;

        private final SidecarDriver sidecar;
        private final Connection connection;
        private final NavigableMap<Long, Instant> seen = new TreeMap<>();

        Queried(SidecarDriver sidecar) throws SQLException {
            this.sidecar = sidecar;
            connection = sidecar.connect();
            look();
        }

        @Override
        public long pid() {
            return sidecar.process().process().pid();
        }

        @Override
        public void watch(Probes probes, Instant until) {
            while (Instant.now().isBefore(until)) {
                if (seen.lastKey() < probes.latest()) {
                    look();
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }

        private void look() {
            Long number = Long.valueOf(RunSql.value(connection, Source.READ_PROBE));
            seen.putIfAbsent(number, Instant.now());
        }

        @Override
        public NavigableMap<Long, Instant> sightings(Probes probes) {
            Await.until("the last probe", () -> {
                look();
                return seen.lastKey() >= probes.latest();
            });
            return seen;
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    /** Seen by the same query, run once after the commit and in the same process, which spares the baseline polling and a network. */
    record Committed(DebeziumProcess debezium) implements Follower {
        @Override
        public long pid() {
            return debezium.process().pid();
        }

        @Override
        public void watch(Probes probes, Instant until) throws InterruptedException {
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), until).toMillis()));
        }

        @Override
        public NavigableMap<Long, Instant> sightings(Probes probes) {
            Await.until("the last probe", () -> debezium.sightings().ceilingKey(probes.latest()) != null);
            return debezium.sightings();
        }
    }
}
