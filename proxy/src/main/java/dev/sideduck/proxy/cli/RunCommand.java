package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.proxy.config.LogSettings;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.replicator.SetupException;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Runs the sidecar until a signal stops it. */
final class RunCommand implements Subcommand {
    @Override
    public void define(CommandSpec spec) {
        spec.name("run").usageMessage().description("Replicate the source and answer queries, until stopped.");
    }

    @Override
    public Exit run(Layers settings, ParseResult arguments) {
        Config config = Config.of(settings);
        RecentLog recent = Logging.start(LogSettings.of(settings), System.err);
        Logger log = LoggerFactory.getLogger(RunCommand.class);
        CompletableFuture<Exit> stop = new CompletableFuture<>();
        Jvm.onStopSignal(() -> stop.complete(Exit.OK));
        StartupChecks checks = new StartupChecks(config.replicator(), () -> stop.complete(Exit.FAILED));
        try {
            NativeLibraries.load();
            Jvm.keepHeapWithin(config.memory().heap());
            checks.awaitFirstRound();
            if (!stop.isDone()) {
                serve(config, recent, stop, log);
            }
            return stop.join();
        } catch (SetupException e) {
            log.error("{}", e.getMessage());
            return Exit.FAILED;
        }
    }

    private static void serve(Config config, RecentLog recent, CompletableFuture<Exit> stop, Logger log) {
        try (Sidecar sidecar = Sidecar.start(config, recent)) {
            Listeners listeners = config.listeners();
            Ports ports = sidecar.ports();
            log.info(
                    "Sideduck {} copies {} to {}, within {} MiB of memory",
                    Main.VERSION,
                    config.replicator().source(),
                    config.replicator().dataDirectory(),
                    config.memory().total() >> 20);
            log.info(
                    "Listening on mysql://{} and {}://{}; metrics at http://{}/metrics",
                    shown(listeners.mysql(), ports.port(Key.MYSQL_PORT)),
                    listeners.certificate() == null ? "http" : "https",
                    shown(listeners.http(), ports.port(Key.HTTP_PORT)),
                    shown(listeners.metrics(), ports.port(Key.METRICS_PORT)));
            stop.join();
            log.info("Stopping");
        }
        log.info("Stopped");
    }

    private static String shown(InetSocketAddress address, int port) {
        return NetUtil.toSocketAddressString(new InetSocketAddress(address.getAddress(), port));
    }
}
