package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.RunSql;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Times a replicator by the same two clocks whichever it is: from its launch, and from the moment at which MySQL sees
 * it begin to read. Create it just before the launch.
 */
final class Stopwatch {
    static final String FROM_LAUNCH = ", from launch";

    private static final long POLL_NANOS = 4_000_000;

    private final BooleanSupplier hasBegun;
    private final Instant launched = Instant.now();
    private Instant begun = launched;

    private Stopwatch(BooleanSupplier hasBegun) {
        this.hasBegun = hasBegun;
    }

    /** The work begins when InnoDB reads a row of a user's table. */
    static Stopwatch forCopy(Source source) {
        String sql = "SHOW GLOBAL STATUS LIKE 'Innodb_rows_read'";
        var before = RunSql.rows(source.connection(), sql);
        return new Stopwatch(() -> !RunSql.rows(source.connection(), sql).equals(before));
    }

    /** The work begins when a new connection asks for the binlog. */
    static Stopwatch forBinlog(Source source) {
        String sql = "SELECT id FROM performance_schema.processlist WHERE command LIKE 'Binlog Dump%'";
        var before = RunSql.column(source.connection(), sql);
        return new Stopwatch(() -> !before.containsAll(RunSql.column(source.connection(), sql)));
    }

    /** Takes the last moment at which the work was seen not to have begun, so that the time is never too short. */
    void awaitBeginning(ChildProcess process) {
        for (Instant asked = Instant.now(); !hasBegun.getAsBoolean(); asked = Instant.now()) {
            if (!process.isAlive() || asked.isAfter(launched.plus(Await.PATIENCE))) {
                throw new IllegalStateException("The process did not begin to read:\n" + process.log());
            }
            begun = asked;
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    void record(Section section, String name, long rows, Instant done, ChildProcess process) {
        section.add(name, Unit.ROWS_PER_SECOND, rows / seconds(begun, done), Usage.of(process.pid()));
        section.add(name + FROM_LAUNCH, Unit.SECONDS, seconds(launched, done));
    }

    static double seconds(Instant from, Instant to) {
        return Duration.between(from, to).toNanos() / 1e9;
    }

    static double seconds(Await.Check work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }
}
