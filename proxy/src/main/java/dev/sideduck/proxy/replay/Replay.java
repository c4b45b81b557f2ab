package dev.sideduck.proxy.replay;

import dev.sideduck.proxy.replay.ReplayReport.Line;
import dev.sideduck.replicator.SourceConfig;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One replay: it gathers a workload, and tries the heaviest reads. */
public final class Replay implements AutoCloseable {
    private static final long PROGRESS_NANOS = 2_000_000_000L;

    private final Target mysql;
    private final Target sidecar;
    private final Bounds bounds;
    private final Consumer<String> progress;
    private final @Nullable String database;
    private long lastProgress = System.nanoTime();

    /**
     * How much is asked of MySQL.
     *
     * @param shapes how many reads are tried
     * @param examples of each shape
     * @param timeout for one statement
     * @param loadPercent the share of the time for which the one connection may be busy
     */
    public record Bounds(int shapes, int examples, Duration timeout, int loadPercent) {}

    public Replay(SourceConfig source, SourceConfig sidecar, Bounds bounds, Consumer<String> progress) {
        this.mysql = new Target("MySQL", source, bounds.timeout());
        this.sidecar = new Target("the sidecar", sidecar, bounds.timeout());
        this.bounds = bounds;
        this.progress = progress;
        this.database = source.database();
    }

    /** Replays a slow log, a general log or a file of statements, any of which may be gzipped. */
    public ReplayReport ofLog(InputStream log) throws IOException, SQLException {
        Workload workload = emptyWorkload();
        // Reading may take longer than a server keeps an idle connection.
        close();
        lastProgress = System.nanoTime();
        LogFormat.read(log, workload, bytes -> report(() -> "Read " + (bytes >> 20) + " MiB"));
        return run(workload);
    }

    /** Replays the samples in {@code performance_schema}. */
    public ReplayReport ofDigests() throws SQLException {
        Workload workload = emptyWorkload();
        Digests.read(mysql.connection(), workload);
        return run(workload);
    }

    private Workload emptyWorkload() throws SQLException {
        sidecar.connection();
        return new Workload(mysql.syntax(), database, bounds.examples());
    }

    private ReplayReport run(Workload workload) throws SQLException {
        Comparer comparer = new Comparer(mysql, sidecar, workload.syntax(), bounds.loadPercent());
        List<Workload.Group> groups = workload.groups();
        progress.accept("Found " + groups.size() + " shapes; trying their reads");
        List<Line> lines = new ArrayList<>();
        int tried = 0;
        for (Workload.Group group : groups) {
            Line line = tried < bounds.shapes() ? run(group, comparer, workload.timed()) : null;
            if (line == null || (line.verdict() == Verdict.SKIPPED && lines.size() - tried >= bounds.shapes())) {
                workload.addUnlisted(group.calls(), group.seconds());
            } else {
                lines.add(line);
                tried += line.verdict() == Verdict.SKIPPED ? 0 : 1;
                report(() -> lines.size() + " of " + groups.size() + " shapes done");
            }
        }
        lines.sort(Comparator.comparingDouble(Line::totalSeconds).reversed());
        return new ReplayReport(
                lines,
                workload.timed(),
                workload.unlistedCalls(),
                workload.unlistedSeconds(),
                workload.unreadableLines());
    }

    private static Line run(Workload.Group group, Comparer comparer, boolean timed) throws SQLException {
        List<Trial> trials = new ArrayList<>();
        Trial worst = null;
        Sample shown = group.examples().get(0);
        for (Sample example : group.examples()) {
            Trial trial = comparer.run(example);
            trials.add(trial);
            if (worst == null || trial.verdict().compareTo(worst.verdict()) < 0) {
                worst = trial;
                shown = example;
            }
            if (trial.verdict() == Verdict.DIFFERENT) {
                break;
            }
        }
        Trial decisive = trials.get(group.examples().indexOf(shown));
        double mysqlSeconds = mean(trials, decisive.verdict(), Trial::mysqlSeconds);
        return new Line(
                group.shape(),
                shown.database(),
                group.calls(),
                timed || Double.isNaN(mysqlSeconds) ? group.seconds() : group.calls() * mysqlSeconds,
                decisive.verdict(),
                decisive.reason(),
                mysqlSeconds,
                mean(trials, decisive.verdict(), Trial::sideduckSeconds),
                decisive.verdict() == Verdict.DIFFERENT ? shown.sql() : null);
    }

    private static double mean(List<Trial> trials, Verdict verdict, ToDoubleFunction<Trial> time) {
        return trials.stream()
                .filter(trial -> trial.verdict() == verdict)
                .mapToDouble(time)
                .filter(Double::isFinite)
                .average()
                .orElse(Double.NaN);
    }

    private void report(Supplier<String> message) {
        if (System.nanoTime() - lastProgress > PROGRESS_NANOS) {
            lastProgress = System.nanoTime();
            progress.accept(message.get());
        }
    }

    @Override
    public void close() throws SQLException {
        try (sidecar) {
            mysql.close();
        }
    }
}
