package dev.sideduck.proxy.metrics;

import dev.sideduck.replicator.verify.TableResult;
import dev.sideduck.replicator.verify.Verification;
import dev.sideduck.replicator.verify.Verifier;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;

/** Reads at each scrape what verification has found. */
final class VerifyCollector extends Collector {
    private final Verifier verifier;

    VerifyCollector(Verifier verifier) {
        this.verifier = verifier;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        Verifier.Totals totals = verifier.totals();
        CounterMetricFamily runs = new CounterMetricFamily(
                "sideduck_verify_runs_total", "Verifications, by how they ended.", List.of("outcome"));
        for (Verification.State state : Verification.State.values()) {
            if (state.isFinal()) {
                runs.addMetric(
                        List.of(Metrics.word(state)), (double) totals.runs().getOrDefault(state, 0L));
            }
        }
        GaugeMetricFamily differing = new GaugeMetricFamily(
                "sideduck_verify_differing_rows",
                "Rows that a table's last verification left different.",
                List.of("table"));
        GaugeMetricFamily verified = new GaugeMetricFamily(
                "sideduck_verify_timestamp_seconds",
                "When a table was last compared with the source.",
                List.of("table"));
        for (TableResult result : totals.latest()) {
            List<String> table = List.of(result.table().toString());
            differing.addMetric(table, (double) result.differingRows());
            verified.addMetric(table, result.finished().toEpochMilli() / 1e3);
        }
        return List.of(
                runs,
                differing,
                verified,
                new GaugeMetricFamily(
                        "sideduck_verify_running", "1 while a verification runs.", totals.running() ? 1 : 0),
                new CounterMetricFamily(
                        "sideduck_verify_read_rows_total", "Rows that verifications read from the source.", (double)
                                totals.rowsRead()),
                new CounterMetricFamily("sideduck_verify_repaired_rows_total", "Rows that were repaired.", (double)
                        totals.rowsRepaired()));
    }
}
