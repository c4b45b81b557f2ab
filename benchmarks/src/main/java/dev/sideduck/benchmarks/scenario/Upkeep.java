package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.FreePorts;
import java.util.List;
import java.util.Locale;

/** The other ways in which rows move, beside the first copy: seeding and cursor polls. */
record Upkeep(RunOptions plan, Source source, Section section) {
    private static final String COPY = "First copy, from launch";
    private static final String SEED = "Seeding from a peer, from launch";
    private static final String POLL = "A cursor poll of new rows";

    static void run(RunOptions plan, Report report) throws Exception {
        long rows = plan.size().of(5_000_000);
        try (Source source = new Source()) {
            source.load(Source.TABLE, Shape.NARROW, rows);
            source.settle();
            Section section = report.section(String.format(Locale.ROOT, "Upkeep of %,d rows", rows));
            Upkeep upkeep = new Upkeep(plan, source, section);
            for (int run = 0; run < plan.runs(); run++) {
                upkeep.copyAndSeed(rows);
            }
            upkeep.poll(rows);
            List.of(SEED, POLL).forEach(name -> section.compare(name, COPY));
        }
    }

    private void copyAndSeed(long rows) throws Exception {
        try (SidecarDriver first = plan.sidecar(source);
                SidecarDriver second = plan.sidecar(source)) {
            launch(COPY, first, rows);
            second.process()
                    .flag(
                            "--seed-from",
                            "http://" + FreePorts.LOOPBACK + ":"
                                    + first.process().httpPort());
            launch(SEED, second, rows);
            if (!second.process().log().contains("Seeded from")) {
                throw new AssertionError(
                        "The seed was not used:\n" + second.process().log());
            }
            second.assertExact();
        }
    }

    private void launch(String name, SidecarDriver sidecar, long rows) throws Exception {
        double seconds = Stopwatch.seconds(sidecar::start);
        section.add(name, Unit.ROWS_PER_SECOND, rows / seconds, sidecar.usage());
    }

    private void poll(long rows) throws Exception {
        try (SidecarDriver sidecar = plan.sidecar(source)) {
            sidecar.process().config("tables: [{name: bench.t, mode: cursor, cursor: id, every: 1h}]");
            sidecar.start();
            long added = rows / 10;
            for (int run = 0; run < plan.runs(); run++) {
                source.append(Source.TABLE, Shape.NARROW, rows + run * added, added);
                Usage before = sidecar.usage();
                double seconds = Stopwatch.seconds(() -> sidecar.awaitFresh(List.of(Source.TABLE)));
                section.add(
                        POLL,
                        Unit.ROWS_PER_SECOND,
                        added / seconds,
                        sidecar.usage().since(before));
            }
            sidecar.assertExact();
        }
    }
}
