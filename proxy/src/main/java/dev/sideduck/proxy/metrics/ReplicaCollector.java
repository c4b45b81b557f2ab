package dev.sideduck.proxy.metrics;

import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.replicator.LakeStatus;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicaStatus.Table;
import dev.sideduck.replicator.service.Replica;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Reads the replica's state at each scrape, so that lag keeps growing even if replication hangs. */
final class ReplicaCollector extends Collector {
    private static final List<String> BY_TABLE = List.of("table");

    private final Replica replica;
    private final QueryService queries;
    private final File data;

    ReplicaCollector(Replica replica, QueryService queries, Path data) {
        this.replica = replica;
        this.queries = queries;
        this.data = data.toFile();
    }

    @Override
    public List<MetricFamilySamples> collect() {
        ReplicaStatus status = replica.status();
        List<Table> tables = status.tables();
        List<MetricFamilySamples> all = new ArrayList<>(List.of(
                gauge(
                        "replication_lag_seconds",
                        "Age of the latest moment at which the copy held all that the source had committed.",
                        status.lagSeconds()),
                states(status),
                gauge("ready", "1 when /readyz answers 200.", status.ready() ? 1 : 0),
                gauge("source_connected", "1 while the source is connected.", status.connected() ? 1 : 0),
                new CounterMetricFamily("sideduck_source_reconnects_total", "Reconnections to the source.", (double)
                        status.reconnects()),
                gauge("file_size_bytes", "The DuckDB file and its write-ahead log.", (double) status.fileBytes()),
                gauge("disk_free_bytes", "Free space on the data directory's volume.", (double) data.getUsableSpace()),
                gauge("disk_size_bytes", "Size of the data directory's volume.", (double) data.getTotalSpace()),
                gauge("queries_queued", "Queries that wait for their turn.", queries.queued()),
                perTable(tables, "lag_seconds", "Lag of one table.", Table::lagSeconds),
                perTable(tables, "rows", "Rows in the copy of a table.", table -> (double) table.rows()),
                perTable(tables, "copied_rows", "Rows read by the copy under way.", table ->
                        (double) table.copiedRows()),
                perTable(tables, "estimated_rows", "Rows that the copy under way expects.", table ->
                        (double) table.estimatedRows()),
                tableStates(tables),
                copies(tables)));
        if (status.lake() != null) {
            all.addAll(lake(status.lake()));
        }
        return all;
    }

    private static List<MetricFamilySamples> lake(LakeStatus lake) {
        GaugeMetricFamily lags =
                new GaugeMetricFamily("sideduck_lake_table_lag_seconds", "Lag of one table in the lake.", BY_TABLE);
        lake.tables().forEach(table -> lags.addMetric(List.of(table.name().toString()), table.lagSeconds()));
        return List.of(
                gauge(
                        "lake_lag_seconds",
                        "Age of the latest moment at which the lake held all that the source had committed.",
                        lake.lagSeconds()),
                gauge(
                        "lake_interval_seconds",
                        "The lake_every setting.",
                        lake.every().toMillis() / 1e3),
                new CounterMetricFamily(
                        "sideduck_lake_failures_total", "Rounds in which some table was not published.", (double)
                                lake.failures()),
                lags);
    }

    private static GaugeMetricFamily gauge(String name, String help, double value) {
        return new GaugeMetricFamily("sideduck_" + name, help, value);
    }

    private static GaugeMetricFamily perTable(
            List<Table> tables, String name, String help, ToDoubleFunction<Table> value) {
        GaugeMetricFamily family = new GaugeMetricFamily("sideduck_table_" + name, help, BY_TABLE);
        tables.forEach(table -> family.addMetric(List.of(table.name().toString()), value.applyAsDouble(table)));
        return family;
    }

    private static GaugeMetricFamily states(ReplicaStatus status) {
        GaugeMetricFamily family =
                new GaugeMetricFamily("sideduck_replication_state", "1 for the current state.", List.of("state"));
        for (ReplicaStatus.State state : ReplicaStatus.State.values()) {
            family.addMetric(List.of(Metrics.word(state)), state == status.state() ? 1 : 0);
        }
        return family;
    }

    private static GaugeMetricFamily tableStates(List<Table> tables) {
        GaugeMetricFamily family = new GaugeMetricFamily(
                "sideduck_table_state", "1 for a table's current state.", List.of("table", "state"));
        for (Table table : tables) {
            for (ReplicaStatus.TableState state : ReplicaStatus.TableState.values()) {
                family.addMetric(List.of(table.name().toString(), Metrics.word(state)), state == table.state() ? 1 : 0);
            }
        }
        return family;
    }

    private static CounterMetricFamily copies(List<Table> tables) {
        CounterMetricFamily family =
                new CounterMetricFamily("sideduck_table_copies_total", "Full copies made of a table.", BY_TABLE);
        tables.forEach(table -> family.addMetric(List.of(table.name().toString()), table.copies()));
        return family;
    }
}
