package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.proxy.metrics.Metrics;
import dev.sideduck.replicator.Replicator;

/** A running replicator with its ports. */
public record Sidecar(Replicator replica, Ports ports) implements AutoCloseable {
    public static Sidecar start(Config config, RecentLog log) {
        Metrics metrics = new Metrics(Main.VERSION, config.memory().total());
        Replicator replica = Replicator.start(config.replicator(), metrics);
        try {
            return new Sidecar(replica, Ports.open(config, replica, metrics, log));
        } catch (RuntimeException e) {
            replica.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try (replica) {
            ports.close();
        }
    }
}
