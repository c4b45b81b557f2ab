package dev.sideduck.proxy.metrics;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.proxy.engine.Reason;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.QueryListener;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.verify.Verifier;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import io.prometheus.client.Histogram;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Counts what happens. What can be read off the replica at any time is in {@link ReplicaCollector}. */
public final class Metrics implements ReplicationListener, QueryListener {
    private final CollectorRegistry registry = new CollectorRegistry();
    private final Counter rowsApplied = Counter.build(
                    "sideduck_rows_applied_total", "Rows written to the copy, by operation.")
            .labelNames("operation")
            .register(registry);
    private final Histogram commitToVisible = Histogram.build(
                    "sideduck_commit_to_visible_seconds", "Time from a commit on the source until queries see it.")
            .buckets(.0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 1800)
            .withoutExemplars()
            .register(registry);
    private final Counter queries = Counter.build("sideduck_queries_total", "Queries, by dialect and how they ended.")
            .labelNames("dialect", "outcome")
            .withoutExemplars()
            .register(registry);
    private final Counter cacheHits = Counter.build(
                    "sideduck_query_cache_hits_total", "Queries answered from the result cache or by another's run.")
            .withoutExemplars()
            .register(registry);
    private final Histogram durations = Histogram.build(
                    "sideduck_query_duration_seconds", "Time from a query's arrival to its last row.")
            .labelNames("dialect")
            .buckets(.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300)
            .withoutExemplars()
            .register(registry);

    public Metrics(String version, long memoryBudget) {
        Gauge.build("sideduck_build_info", "Sideduck's version.")
                .labelNames("version")
                .register(registry)
                .labels(version)
                .set(1);
        Gauge.build("sideduck_memory_budget_bytes", "The memory setting.")
                .register(registry)
                .set((double) memoryBudget);
        // A series that exists from the start has a rate from the start.
        for (Operation operation : Operation.values()) {
            rowsApplied.labels(word(operation));
        }
        for (Dialect dialect : Dialect.values()) {
            queries.labels(word(dialect), "ok");
            durations.labels(word(dialect));
            for (ErrorCode code : ErrorCode.values()) {
                queries.labels(word(dialect), outcome(code));
            }
        }
    }

    /** Adds the series that exist only when statements are forwarded. */
    public Consumer<Reason> forwardingCounter() {
        Counter forwarded = Counter.build("sideduck_forwarded_statements_total", "Statements sent to MySQL, by reason.")
                .labelNames("reason")
                .withoutExemplars()
                .register(registry);
        for (Reason reason : Reason.values()) {
            forwarded.labels(reason.label());
        }
        return reason -> forwarded.labels(reason.label()).inc();
    }

    public void watchConnections(IntSupplier open) {
        Gauge.build("sideduck_client_connections", "Open connections to the MySQL port.")
                .register(registry)
                .setChild(new Gauge.Child() {
                    @Override
                    public double get() {
                        return open.getAsInt();
                    }
                });
    }

    public void watch(Verifier verifier) {
        registry.register(new VerifyCollector(verifier));
    }

    CollectorRegistry registry() {
        return registry;
    }

    @Override
    public void rowsApplied(Operation operation, long rows) {
        rowsApplied.labels(word(operation)).inc((double) rows);
    }

    @Override
    public void becameVisible(double seconds) {
        commitToVisible.observe(seconds);
    }

    @Override
    public void finished(Dialect dialect, @Nullable ErrorCode failure, boolean cached, long nanos) {
        String name = word(dialect);
        queries.labels(name, failure == null ? "ok" : outcome(failure)).inc();
        durations.labels(name).observe(nanos / 1e9);
        if (cached) {
            cacheHits.inc();
        }
    }

    private static String outcome(ErrorCode failure) {
        if (failure == ErrorCode.INTERRUPTED) {
            return "cancelled";
        }
        if (failure == ErrorCode.NOT_SUPPORTED) {
            return "unsupported";
        }
        if (failure == ErrorCode.TOO_STALE) {
            return "too_stale";
        }
        return failure.category() == ErrorCode.Category.USER ? "invalid" : word(failure.category());
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
