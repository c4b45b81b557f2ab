package dev.sideduck.benchmarks.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.benchmarks.data.Backlog;
import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.debezium.DebeziumProcess;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.ScratchDirectory;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** From MySQL to a committed Iceberg snapshot: a first load, then a backlog that updates every row. */
record LakeLoad(long rows, boolean withBaseline) implements Scenario {
    static final String BASELINE = "Debezium into equality deletes";

    private static final double TARGET = 3;

    @Override
    public void run(RunOptions plan, Report report) throws Exception {
        Section load = report.section(String.format(Locale.ROOT, "Lake, first load: %,d rows", rows));
        Section catchUp = report.section(String.format(Locale.ROOT, "Lake, catch-up: %,d updates", rows));
        try (Source source = new Source()) {
            source.load(Source.TABLE, Shape.NARROW, rows);
            for (int run = 0; run < plan.runs(); run++) {
                run(plan, source, load, catchUp);
            }
        }
        for (Section section : List.of(load, catchUp)) {
            section.compare(Names.SIDEDUCK, BASELINE, TARGET);
            section.compare(Names.SIDEDUCK + Stopwatch.FROM_LAUNCH, BASELINE + Stopwatch.FROM_LAUNCH);
        }
    }

    private void run(RunOptions plan, Source source, Section load, Section catchUp) throws SQLException {
        try (ScratchDirectory folder = new ScratchDirectory("lake");
                SidecarDriver sidecar = sidecar(plan, source, folder.path())) {
            boolean both = plan.baselines() && withBaseline;
            source.settle();
            sideduck(sidecar, Stopwatch.forCopy(source), load);
            if (both) {
                baseline(source, folder.path(), Stopwatch.forCopy(source), load);
            }
            Backlog.updates(Shape.NARROW, rows).write(source);
            source.settle();
            sideduck(sidecar, Stopwatch.forBinlog(source), catchUp);
            if (both) {
                baseline(source, folder.path(), Stopwatch.forBinlog(source), catchUp);
            }
        }
    }

    /** Inside 1 GiB, with a folder and a new JDBC catalog, which the baseline shares. */
    static SidecarDriver sidecar(RunOptions plan, Source source, Path folder) {
        source.execute(
                "DROP DATABASE IF EXISTS " + DebeziumProcess.CATALOG, "CREATE DATABASE " + DebeziumProcess.CATALOG);
        SidecarDriver sidecar = plan.sidecar(source);
        sidecar.process()
                .flag("--memory", "1GiB")
                .flag("--lake", folder.toString())
                .flag(
                        "--lake-catalog",
                        DebeziumProcess.catalogUrl(source.server().port()));
        return sidecar;
    }

    private void sideduck(SidecarDriver sidecar, Stopwatch stopwatch, Section section) {
        long launched = System.nanoTime();
        ChildProcess process = sidecar.process().launch().process();
        stopwatch.awaitBeginning(process);
        sidecar.process().awaitListening();
        Await.until("the lake", SidecarDriver.TIMEOUT, () -> {
            double waited = (System.nanoTime() - launched) / 1e9;
            JsonNode lake = sidecar.process().status().path("lake");
            return lake.hasNonNull("tag") && lake.path("lag_seconds").asDouble() < waited;
        });
        stopwatch.record(section, Names.SIDEDUCK, rows, Instant.now(), process);
        publishAndVerify(sidecar);
        process.terminate();
    }

    /** Makes one round, and reads its files back. */
    static void publishAndVerify(SidecarDriver sidecar) {
        sidecar.awaitFresh(List.of(Source.TABLE));
        HttpRequest request = sidecar.process()
                .http()
                .request("/v1/verify/lake")
                .timeout(SidecarDriver.TIMEOUT)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        JsonNode verified = Http.okJson(Http.send(request, HttpResponse.BodyHandlers.ofString()));
        if (!verified.path("state").asText().equals("equal")) {
            throw new AssertionError(verified.toString());
        }
    }

    private void baseline(Source source, Path state, Stopwatch stopwatch, Section section) {
        try (DebeziumProcess debezium = DebeziumProcess.lake(source, state, rows)) {
            stopwatch.awaitBeginning(debezium.process());
            stopwatch.record(section, BASELINE, rows, debezium.awaitRecords(SidecarDriver.TIMEOUT), debezium.process());
            debezium.process().terminate();
        }
    }
}
