package dev.sideduck.replicator.verify;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How verification runs.
 *
 * @param rowsPerSecond the most that is read from the source; 0 for no limit
 * @param every null for no schedule
 * @param repairs whether scheduled runs repair
 * @param patience how long to wait for a copy that is behind and does not get further
 */
public record VerifySettings(int rowsPerSecond, @Nullable Duration every, boolean repairs, Duration patience) {
    public static final Duration PATIENCE = Duration.ofMinutes(1);
}
