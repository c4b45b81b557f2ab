package dev.sideduck.benchmarks.debezium;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.debezium.DebeziumMain.Job;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.RunSql;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Debezium on the same JDK as Sideduck and, like it, with the JVM's default settings. */
public final class DebeziumProcess implements AutoCloseable {
    /** The source's database that holds the JDBC catalog. */
    public static final String CATALOG = "iceberg";

    private static final int MANY_TABLES = 100;

    private final ChildProcess process;
    private final long expected;

    private DebeziumProcess(Job job, Source source, Path state, long expected) {
        this.expected = expected;
        // A parallel snapshot is faster for large tables, and slower for many small ones.
        int threads =
                source.tables().size() > MANY_TABLES ? 1 : Runtime.getRuntime().availableProcessors();
        List<String> command = List.of(
                Programs.java(),
                "-cp",
                System.getProperty("java.class.path"),
                DebeziumMain.class.getName(),
                job.name(),
                Integer.toString(source.server().port()),
                state.toString(),
                Long.toString(expected),
                Integer.toString(threads));
        process = ChildProcess.start(new ProcessBuilder(command), state.resolve(System.nanoTime() + ".log"));
    }

    public static DebeziumProcess snapshot(Source source, Path state, long rows) {
        return new DebeziumProcess(Job.SNAPSHOT, source, state, rows);
    }

    /** Follows the binlog from now, and stores the position of the first change in the state directory. */
    public static DebeziumProcess position(Source source, Path state) {
        return new DebeziumProcess(Job.POSITION, source, state, 1);
    }

    /** Follows the binlog from the position in the state directory. */
    public static DebeziumProcess stream(Source source, Path state, long changes) {
        return new DebeziumProcess(Job.STREAM, source, state, changes);
    }

    /** Follows the binlog from now, and updates the narrow table in {@link #duckDbFile}. */
    public static DebeziumProcess apply(Source source, Path state) {
        return new DebeziumProcess(Job.APPLY, source, state, Long.MAX_VALUE);
    }

    /** Goes on from the state directory's position, or takes a snapshot. It commits after each so many records. */
    public static DebeziumProcess lake(Source source, Path state, long records) {
        return new DebeziumProcess(Job.LAKE, source, state, records);
    }

    public static String catalogUrl(int sourcePort) {
        return RunSql.jdbcUrl(sourcePort, CATALOG, "user=root");
    }

    public static Path duckDbFile(Path state) {
        return state.resolve(DuckDbSink.FILE);
    }

    public ChildProcess process() {
        return process;
    }

    /** Waits for the last expected record, and returns when it arrived. */
    public Instant awaitRecords(Duration timeout) {
        Await.until(
                "Debezium's last record",
                timeout,
                () -> !printed(DebeziumMain.DONE).isEmpty());
        var done = printed(DebeziumMain.DONE).lastEntry();
        if (done.getKey() != expected) {
            throw new AssertionError("Debezium gave " + done.getKey() + " records, not " + expected);
        }
        return done.getValue();
    }

    /** Waits for a later multiple of the expected records. */
    public void awaitRecords(long records, Duration timeout) {
        Await.until(
                "Debezium's record " + records,
                timeout,
                () -> printed(DebeziumMain.DONE).containsKey(records));
    }

    /** When each quantity of the first row was read from DuckDB. */
    public NavigableMap<Long, Instant> sightings() {
        return printed(DuckDbSink.VISIBLE);
    }

    private NavigableMap<Long, Instant> printed(String prefix) {
        String log = process.log();
        if (!process.isAlive()) {
            throw new IllegalStateException("Debezium has ended:\n" + log);
        }
        NavigableMap<Long, Instant> moments = new TreeMap<>();
        log.substring(0, log.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.split(" ", 3))
                .forEach(words -> moments.putIfAbsent(Long.valueOf(words[2]), Instant.parse(words[1])));
        return moments;
    }

    @Override
    public void close() {
        process.kill();
    }
}
