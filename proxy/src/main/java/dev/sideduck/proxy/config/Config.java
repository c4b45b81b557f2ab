package dev.sideduck.proxy.config;

import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.query.request.QueryLimits;
import dev.sideduck.proxy.sql.query.GeneratedColumns;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.verify.VerifySettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All settings, checked. Reading them throws a {@link SetupException} for the first mistake. */
public record Config(
        ReplicatorConfig replicator,
        Users users,
        Listeners listeners,
        MemoryBudget memory,
        QueryLimits queries,
        VerifySettings verify,
        @Nullable SourceConfig proxy,
        @Nullable SeedLocation seed) {

    public static Config of(Layers layers) {
        SourceConfig source = source(layers);
        MemoryBudget memory = layers.find(Key.MEMORY).map(Config::memory).orElseGet(MemoryBudget::detect);
        Users users = Accounts.read(layers, () -> source);
        Listeners listeners = Listeners.of(layers);
        listeners.requirePasswords(users);
        ReplicatorConfig replicator = new ReplicatorConfig(
                source.acceptingFilters(layers.get(Key.ACCEPT_BINLOG_FILTERS).flag()),
                layers.get(Key.DATA).path(),
                layers.find(Key.TABLES).map(TableRules::read).orElse(List.of()),
                memory.duckDb(),
                memory.replicationBuffers(),
                layers.get(Key.DRIFT).choice(DriftPolicy.class),
                new GeneratedColumns(),
                LakeKeys.read(layers));
        return new Config(
                replicator,
                users,
                listeners,
                memory,
                queries(layers, memory),
                verify(layers),
                proxy(layers, source),
                SeedLocation.of(layers).orElse(null));
    }

    /** The accounts alone, for commands that talk to a running sidecar. */
    public static Users users(Layers layers) {
        return Accounts.read(layers, () -> source(layers));
    }

    private static SourceConfig source(Layers layers) {
        Supplier<String> url = layers.secret(Key.SOURCE, Key.SOURCE_FILE)
                .orElseThrow(() -> new SetupException("No source is set. Pass --source"
                        + " mysql://user:password@host:3306/database, set SIDEDUCK_SOURCE, or use --config."));
        Item given =
                layers.find(Key.SOURCE).or(() -> layers.find(Key.SOURCE_FILE)).orElseThrow();
        return new SourceUrl(new Item(given.place(), given.base(), new Item.Text(url.get())))
                .config(
                        layers.secret(Key.SOURCE_PASSWORD, Key.SOURCE_PASSWORD_FILE),
                        layers.find(Key.SOURCE_SSL_MODE),
                        layers.find(Key.SOURCE_SSL_CA));
    }

    private static @Nullable SourceConfig proxy(Layers layers, SourceConfig source) {
        Optional<Supplier<String>> url = layers.secret(Key.PROXY_URL, Key.PROXY_URL_FILE);
        if (url.isEmpty()) {
            return null;
        }
        Item given = layers.find(Key.PROXY_URL)
                .or(() -> layers.find(Key.PROXY_URL_FILE))
                .orElseThrow();
        SourceConfig account = new SourceUrl(new Item(
                        given.place(), given.base(), new Item.Text(url.get().get())))
                .config(
                        layers.secret(Key.PROXY_PASSWORD, Key.PROXY_PASSWORD_FILE),
                        layers.find(Key.SOURCE_SSL_MODE),
                        layers.find(Key.SOURCE_SSL_CA));
        if (account.user().equals(source.user())) {
            throw given.mistake("clients must not act as the replication account; make a MySQL user for forwarding");
        }
        return account;
    }

    private static MemoryBudget memory(Item setting) {
        if (setting.bytes() < MemoryBudget.LEAST) {
            throw setting.expected("at least " + (MemoryBudget.LEAST >> 20) + "MiB");
        }
        return new MemoryBudget(setting.bytes());
    }

    private static QueryLimits queries(Layers layers, MemoryBudget memory) {
        Item slow = layers.get(Key.SLOW_QUERY);
        return new QueryLimits(
                layers.find(Key.QUERY_CONCURRENCY)
                        .map(item -> item.integer(1, 256))
                        .orElse(QueryLimits.DEFAULT.concurrency()),
                layers.get(Key.QUERY_QUEUE).integer(0, 4096),
                layers.get(Key.QUERY_TIMEOUT).duration(),
                layers.get(Key.IDLE_TIMEOUT).duration(),
                isOff(slow) ? null : slow.duration(),
                memory.results(),
                layers.find(Key.CACHE).map(item -> cache(item, memory)).orElse(memory.caches()));
    }

    private static VerifySettings verify(Layers layers) {
        Item rate = layers.get(Key.VERIFY_RATE);
        Item every = layers.get(Key.VERIFY_EVERY);
        return new VerifySettings(
                isOff(rate) ? 0 : rate.integer(1, 100_000_000),
                isOff(every) ? null : every.duration(),
                layers.get(Key.VERIFY_REPAIR).flag(),
                VerifySettings.PATIENCE);
    }

    private static boolean isOff(Item setting) {
        return setting.lowerCase().matches("off|false|no");
    }

    private static long cache(Item setting, MemoryBudget memory) {
        if (setting.lowerCase().matches("off|false|no|on|true|yes")) {
            return setting.flag() ? memory.caches() : 0;
        }
        if (setting.bytes() > memory.heap() / 2) {
            throw setting.expected("at most " + (memory.heap() >> 21) + "MiB, which is half of the heap");
        }
        return setting.bytes();
    }
}
