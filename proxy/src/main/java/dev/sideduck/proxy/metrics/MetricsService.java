package dev.sideduck.proxy.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.HttpService;
import dev.sideduck.protocol.http.Routes;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.service.Replica;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import io.prometheus.client.hotspot.BufferPoolsExports;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import io.prometheus.client.hotspot.ThreadExports;
import io.prometheus.client.hotspot.VersionInfoExports;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The metrics port. It needs an event loop of its own, since a scrape reads files. */
public final class MetricsService implements HttpService {
    private static final String PLAIN = "text/plain; charset=utf-8";

    private final Routes<Consumer<Exchange>> routes = new Routes<>();
    private final CollectorRegistry registry;
    private final Replica replica;
    private boolean watchingJvm;

    public MetricsService(Metrics metrics, Replica replica, QueryService queries, Path data) {
        this.registry = metrics.registry();
        this.replica = replica;
        registry.register(new ReplicaCollector(replica, queries, data));
        routes.add(HttpMethod.GET, "/metrics", this::scrape)
                .add(HttpMethod.GET, "/healthz", exchange -> say(exchange, HttpResponseStatus.OK, "ok"))
                .add(HttpMethod.GET, "/readyz", this::ready);
    }

    @Override
    public Consumer<Exchange> accept(HttpRequest head) {
        return routes.find(head);
    }

    private void ready(Exchange exchange) {
        if (replica.isReady()) {
            say(exchange, HttpResponseStatus.OK, "ready");
        } else {
            boolean stopped = replica.status().state() == ReplicaStatus.State.STOPPED;
            say(
                    exchange,
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    stopped
                            ? "replication is stopped; `sideduck status` says why"
                            : "not every table has had its first copy");
        }
    }

    private static void say(Exchange exchange, HttpResponseStatus status, String text) {
        exchange.send(status, PLAIN, (text + "\n").getBytes(UTF_8));
    }

    private void scrape(Exchange exchange) {
        if (!watchingJvm) {
            watchingJvm = true;
            watchJvm();
        }
        StringWriter text = new StringWriter();
        try {
            TextFormat.write004(text, registry.filteredMetricFamilySamples(name -> !name.endsWith("_created")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        exchange.send(
                HttpResponseStatus.OK,
                TextFormat.CONTENT_TYPE_004,
                text.toString().getBytes(UTF_8));
    }

    /** Left to the first scrape, because it would slow start-up. */
    private void watchJvm() {
        registry.register(new StandardExports());
        registry.register(new MemoryPoolsExports());
        registry.register(new BufferPoolsExports());
        registry.register(new GarbageCollectorExports());
        registry.register(new ThreadExports());
        registry.register(new VersionInfoExports());
    }
}
