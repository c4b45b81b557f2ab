package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.SeedLocation;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.proxy.metrics.Metrics;
import dev.sideduck.replicator.backup.Seed;
import dev.sideduck.replicator.service.Replicator;
import org.jspecify.annotations.Nullable;

/** A running replicator with its ports. */
public record Sidecar(Replicator replica, Ports ports) implements AutoCloseable {
    public static Sidecar start(Config config, RecentLog log) {
        Metrics metrics = new Metrics(Main.VERSION, config.memory().total());
        Replicator replica = Replicator.start(config.replicator(), metrics, seed(config));
        try {
            return new Sidecar(replica, Ports.open(config, replica, metrics, log));
        } catch (RuntimeException e) {
            replica.close();
            throw e;
        }
    }

    static @Nullable Seed seed(Config config) {
        if (config.seed() instanceof SeedLocation.Web web) {
            return new WebSeed(web, config.users(), config.listeners().certificate());
        }
        if (config.seed() instanceof SeedLocation.Storage storage) {
            return new StorageSeed(storage);
        }
        return config.seed() instanceof SeedLocation.File file ? new FileSeed(file.path()) : null;
    }

    @Override
    public void close() {
        try (replica) {
            ports.close();
        }
    }
}
