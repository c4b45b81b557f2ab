package dev.sideduck.benchmarks.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.benchmarks.data.Shape;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import java.util.Locale;
import java.util.Map;

/** An unthrottled verification, against copying the same table again in the same process. */
record Verify(String what, Shape shape, long rows) implements Scenario {
    private static final String VERIFY = "Verify";
    private static final String REPAIR = "Verify, and repair one row in 10,000";
    private static final String COPY = "Copy again";
    private static final int DAMAGE_EVERY = 10_000;

    @Override
    public void run(RunOptions plan, Report report) throws Exception {
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source)) {
            source.load(Source.TABLE, shape, rows);
            source.settle();
            Section section = report.section(String.format(Locale.ROOT, "Verification: %s, %,d rows", what, rows));
            sidecar.start();
            for (int run = 0; run < plan.runs(); run++) {
                section.add(COPY, Unit.ROWS_PER_SECOND, rows / Stopwatch.seconds(() -> copyAgain(sidecar)));
                section.add(VERIFY, Unit.ROWS_PER_SECOND, rows / Stopwatch.seconds(() -> verify(sidecar, "equal")));
                source.execute(
                        "SET sql_log_bin = 0",
                        "UPDATE " + Source.TABLE + " SET quantity = quantity + 1 WHERE id % " + DAMAGE_EVERY + " = 1",
                        "SET sql_log_bin = 1");
                source.settle();
                section.add(REPAIR, Unit.ROWS_PER_SECOND, rows / Stopwatch.seconds(() -> verify(sidecar, "repaired")));
            }
            section.compare(VERIFY, COPY, 1);
            section.compare(REPAIR, COPY);
        }
    }

    private static void copyAgain(SidecarDriver sidecar) {
        int before = copies(sidecar);
        Http.okJson(sidecar.process().http().post("/v1/resync", Map.of()));
        Await.until("the new copy", SidecarDriver.TIMEOUT, () -> copies(sidecar) > before);
    }

    private static int copies(SidecarDriver sidecar) {
        return sidecar.process().status().at("/tables/0/copies").asInt();
    }

    private static void verify(SidecarDriver sidecar, String expected) {
        Http http = sidecar.process().http();
        Http.okJson(http.post("/v1/verify", Map.of("repair", true, "throttled", false)));
        Await.until(
                "the verification",
                SidecarDriver.TIMEOUT,
                () -> Http.okJson(http.get("/v1/verify")).hasNonNull("finished"));
        JsonNode run = Http.okJson(http.get("/v1/verify"));
        if (!run.path("state").asText().equals(expected)) {
            throw new IllegalStateException("The verification did not end as " + expected + ": " + run);
        }
    }
}
