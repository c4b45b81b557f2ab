package dev.sideduck.proxy.cli;

import dev.sideduck.protocol.http.HttpPipeline;
import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.forward.Forwarding;
import dev.sideduck.proxy.http.HttpApi;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.proxy.metadata.InformationSchema;
import dev.sideduck.proxy.metrics.Metrics;
import dev.sideduck.proxy.metrics.MetricsService;
import dev.sideduck.proxy.mysql.MySqlLimits;
import dev.sideduck.proxy.mysql.MySqlPort;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.sql.expr.QueryResources;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.replicator.verify.Verifier;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The three ports in front of a replica, and the query path behind them. */
public final class Ports implements AutoCloseable {
    private static final Duration DRAIN = Duration.ofSeconds(4);
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(128 << 10, 256 << 10);

    private final EventLoopGroup clients =
            loops("io", Math.min(8, Runtime.getRuntime().availableProcessors()));
    private final EventLoopGroup probes = loops("metrics", 1);
    private final Map<Key, Channel> listening = new EnumMap<>(Key.class);
    private final Engine engine;
    private final QueryService queries;
    private final Verifier verifier;
    private final HttpApi api;
    private final @Nullable Forwarding forwarding;

    private Ports(Config config, Replicator replica, Metrics metrics, RecentLog log) {
        QueryResources.allow(config.memory().expressions());
        InformationSchema schema = new InformationSchema(replica);
        queries = new QueryService(replica, config.queries(), schema, metrics);
        engine = new Engine(queries, schema, config.replicator().dataDirectory());
        forwarding = config.proxy() == null
                ? null
                : new Forwarding(
                        config.proxy(), config.replicator().rules(), metrics.forwardingCounter(), queries::noteWrite);
        verifier = replica.startVerifier(config.verify());
        metrics.watch(verifier);
        api = new HttpApi(config, replica, engine, verifier, log);
    }

    /** Throws a {@link SetupException} if a port is taken or the certificate cannot be used. */
    public static Ports open(Config config, Replicator replica, Metrics metrics, RecentLog log) {
        Listeners listeners = config.listeners();
        SslContext tls = listeners.certificate() == null ? null : Certificates.serverContext(listeners.certificate());
        // Made in the background, since the first TLS context takes a few hundred milliseconds.
        CompletableFuture<SslContext> mysqlTls = tls != null
                ? CompletableFuture.completedFuture(tls)
                : CompletableFuture.supplyAsync(GeneratedCertificate::serverContext);
        Duration patience = config.queries().idleTimeout();
        Ports ports = new Ports(config, replica, metrics, log);
        try {
            MySqlPort mysql = new MySqlPort(
                    replica,
                    ports.engine,
                    config.users(),
                    mysqlTls::join,
                    MySqlLimits.within(config.memory().clients()),
                    ports.forwarding);
            metrics.watchConnections(mysql::connections);
            ports.listen(Key.MYSQL_PORT, listeners.mysql(), ports.clients, mysql);
            ports.listen(Key.HTTP_PORT, listeners.http(), ports.clients, new HttpPipeline(ports.api, tls, patience));
            // Last, so that a probe that passes finds the other ports open.
            MetricsService service = new MetricsService(
                    metrics, replica, ports.queries, config.replicator().dataDirectory());
            ports.listen(
                    Key.METRICS_PORT, listeners.metrics(), ports.probes, new HttpPipeline(service, null, patience));
            return ports;
        } catch (RuntimeException e) {
            ports.close();
            throw e;
        }
    }

    private static EventLoopGroup loops(String name, int threads) {
        return new MultiThreadIoEventLoopGroup(threads, new DefaultThreadFactory(name), NioIoHandler.newFactory());
    }

    private void listen(Key key, InetSocketAddress address, EventLoopGroup loops, ChannelHandler connections) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(connections)
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new SetupException("Cannot listen on " + NetUtil.toSocketAddressString(address) + " ("
                    + bound.cause().getMessage() + "). Stop what uses that port, or choose another with " + key.flag()
                    + ".");
        }
        listening.put(key, bound.channel());
    }

    /** The port that a setting led to, which the system chooses where it was 0. */
    public int port(Key key) {
        return ((InetSocketAddress) Objects.requireNonNull(listening.get(key)).localAddress()).getPort();
    }

    public QueryService queries() {
        return queries;
    }

    public HttpApi api() {
        return api;
    }

    /** Takes no new connections, gives running queries a few seconds, and cancels the rest. */
    @Override
    public void close() {
        listening.values().forEach(channel -> channel.close().awaitUninterruptibly());
        try {
            queries.drain(DRAIN);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        probes.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(1000);
        clients.shutdownGracefully(20, 500, TimeUnit.MILLISECONDS).awaitUninterruptibly(1000);
        api.close();
        verifier.close();
        queries.close();
        if (forwarding != null) {
            forwarding.close();
        }
    }
}
