package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.debezium.DebeziumProcess;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.LakeEngine;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.ScratchDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Trino's scan after 30 rounds of updates with random keys. At the full size these are 30 minutes at 1,000 a second,
 * played without the pauses.
 */
final class LakeScan {
    private static final int ROUNDS = 30;
    // Sideduck compacts every few rounds, so the last one alone could flatter it.
    private static final int ROUNDS_SCANNED = 4;
    private static final int WARM_UPS = 3;
    private static final String FRESH = "A freshly written table";
    private static final String SCAN =
            "SELECT count(*) AS n, sum(quantity) AS q, sum(amount) AS a, max(note) AS m FROM ";

    private LakeScan() {}

    static void run(RunOptions plan, Report report) throws Exception {
        long rows = plan.size().of(5_000_000);
        long updates = plan.size().of(60_000);
        try (Source source = new Source();
                ScratchDirectory folder = new ScratchDirectory("lake")) {
            source.load(Source.TABLE, Shape.NARROW, rows);
            List<String> tags = wear(plan, source, folder.path(), rows, updates);
            Section section = report.section(String.format(
                    Locale.ROOT, "Trino's scan of %,d rows, after %d rounds of %,d updates", rows, ROUNDS, updates));
            scan(plan, source, tags, section);
            section.compare(Names.SIDEDUCK, FRESH, 1 / 1.5);
            section.compare(Names.SIDEDUCK, LakeLoad.BASELINE, 2);
        }
    }

    /** Returns the tag of each round. */
    private static List<String> wear(RunOptions plan, Source source, Path folder, long rows, long updates) {
        List<String> tags = new ArrayList<>();
        try (SidecarDriver sidecar = LakeLoad.sidecar(plan, source, folder)) {
            sidecar.process().flag("--lake-every", "1d").start();
            LakeLoad.publishAndVerify(sidecar);
            try (DebeziumProcess debezium = DebeziumProcess.lake(source, folder, rows)) {
                debezium.awaitRecords(SidecarDriver.TIMEOUT);
                debezium.process().terminate();
            }
            try (DebeziumProcess debezium = DebeziumProcess.lake(source, folder, updates)) {
                for (int round = 0; round < ROUNDS; round++) {
                    // Steps of a large prime visit no row twice.
                    source.execute(
                            "UPDATE util.numbers n STRAIGHT_JOIN t ON t.id = 1 + (%d + n.i) * 2654435761 %% %d SET quantity = quantity + 1 WHERE n.i < %d"
                                    .formatted(round * updates, rows, updates));
                    debezium.awaitRecords((round + 1) * updates, SidecarDriver.TIMEOUT);
                    LakeLoad.publishAndVerify(sidecar);
                    tags.add(sidecar.process().status().at("/lake/tag").asText());
                }
            }
            sidecar.process().process().terminate();
            sidecar.process().flag("--lake-prefix", "fresh_").start();
            LakeLoad.publishAndVerify(sidecar);
        }
        return tags;
    }

    private static void scan(RunOptions plan, Source source, List<String> tags, Section section) throws Exception {
        Map<String, String> catalog = Map.of(
                "iceberg.catalog.type", "jdbc",
                "iceberg.jdbc-catalog.catalog-name", "lake",
                "iceberg.jdbc-catalog.driver-class", "com.mysql.cj.jdbc.Driver",
                "iceberg.jdbc-catalog.connection-url",
                        DebeziumProcess.catalogUrl(source.server().port()),
                "iceberg.jdbc-catalog.default-warehouse-dir", "file:///none",
                "fs.local.enabled", "true",
                "local.location", "/");
        try (LakeEngine trino = LakeEngine.trino(catalog)) {
            List<String> expected = RunSql.rows(source.connection(), SCAN + "t").get(0);
            for (String table : List.of("bench.t", "fresh_bench.t", "baseline.t")) {
                List<String> found = trino.rows(SCAN + table).get(0).values().stream()
                        .map(String::valueOf)
                        .toList();
                if (!found.equals(expected)) {
                    throw new AssertionError(table + " gives " + found + " where MySQL gives " + expected);
                }
            }
            for (int run = -WARM_UPS; run < plan.runs(); run++) {
                for (String tag : tags.subList(ROUNDS - ROUNDS_SCANNED, ROUNDS)) {
                    time(trino, "bench.t FOR VERSION AS OF '" + tag + "'", run < 0 ? null : section, Names.SIDEDUCK);
                    time(trino, "fresh_bench.t", run < 0 ? null : section, FRESH);
                }
                time(trino, "baseline.t", run < 0 ? null : section, LakeLoad.BASELINE);
            }
        }
    }

    private static void time(LakeEngine trino, String table, @Nullable Section section, String name) throws Exception {
        Usage before = Usage.of(trino.pid());
        double seconds = Stopwatch.seconds(() -> trino.rows(SCAN + table));
        if (section != null) {
            section.add(
                    name,
                    Unit.MILLISECONDS,
                    1000 * seconds,
                    Usage.of(trino.pid()).since(before));
        }
    }
}
