package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.replicator.source.SourceConnector;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks the source about each zone that a query names. The server keeps a zone once it has read it, and looks for a
 * missing one anew each time, so here too only a zone that was found is remembered for long.
 */
public final class SourceZones implements NamedZones {
    private static final int LONGEST_NAME = 64;

    /** A column of arbitrary text must not become a query to the source for each row. */
    private static final int MOST_MISSING = 1000;

    private static final Duration IDLE = Duration.ofSeconds(2);

    private final SourceConnector connector;
    private final BooleanSupplier isReachable;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    // Guarded by this.
    private @Nullable Connection connection;

    private record Answer(Optional<ZoneId> zone, long askedNanos) {
        boolean isCurrent() {
            return System.nanoTime() - askedNanos < (zone.isPresent() ? Duration.ofHours(1) : IDLE).toNanos();
        }
    }

    public SourceZones(SourceConnector connector, BooleanSupplier isReachable) {
        this.connector = connector;
        this.isReachable = isReachable;
    }

    @Override
    public Optional<ZoneId> find(String name) {
        if (name.isEmpty() || name.stripTrailing().length() > LONGEST_NAME) {
            return Optional.empty();
        }
        String key = name.toLowerCase(Locale.ROOT);
        Answer known = answers.get(key);
        return known != null && known.isCurrent() ? known.zone() : ask(key, name);
    }

    private synchronized Optional<ZoneId> ask(String key, String name) {
        Answer known = answers.get(key);
        if (known != null && (known.isCurrent() || !isReachable.getAsBoolean())) {
            return known.zone();
        } else if (!isReachable.getAsBoolean()) {
            throw NamedZones.unknown(name, "until the source can be asked for its rules");
        } else if (known == null && countMissing() >= MOST_MISSING) {
            throw NamedZones.unknown(name, "after " + MOST_MISSING + " other names that are no zones");
        }
        try {
            if (connection == null) {
                connection = connector.connect();
                SourceConnector.setReadTimeout(connection, Duration.ofSeconds(10));
                CompletableFuture.delayedExecutor(IDLE.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(this::disconnect);
            }
            Optional<ZoneId> zone = ZoneProbe.find(connection, name);
            answers.put(key, new Answer(zone, System.nanoTime()));
            return zone;
        } catch (SQLException e) {
            disconnect();
            if (known == null) {
                throw NamedZones.unknown(name, "while the source fails to give its rules (" + e.getMessage() + ")");
            }
            return known.zone();
        }
    }

    private long countMissing() {
        long forgotten = System.nanoTime() - Duration.ofMinutes(1).toNanos();
        if (answers.size() >= MOST_MISSING) {
            answers.values()
                    .removeIf(answer ->
                            answer.askedNanos() - forgotten < 0 && answer.zone().isEmpty());
        }
        return answers.values().stream()
                .filter(answer -> answer.zone().isEmpty())
                .count();
    }

    private synchronized void disconnect() {
        Connection open = connection;
        connection = null;
        try (open) {
            // Closing is all there is to do.
        } catch (SQLException e) {
            // It is gone either way.
        }
    }
}
