package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How publishing is going.
 *
 * @param tag the last one that all tables got; null before that
 * @param problem the cause and the remedy, while something is wrong
 * @param lagSeconds the largest of the tables that the binlog feeds
 * @param failures the rounds in which some table was not published
 */
public record LakeStatus(
        @Nullable String tag,
        @Nullable String problem,
        double lagSeconds,
        Duration every,
        long failures,
        List<Table> tables) {
    /** Where a table stands. */
    public enum State {
        /** It is not in the lake yet, or its copy is stale. */
        WAITING,
        PUBLISHED,
        /** Another sidecar writes it. */
        STANDBY,
        FAILING
    }

    /** One table. Its lag is the age of the latest moment at which the lake held all that the source had committed. */
    public record Table(
            TableName name,
            String lakeName,
            State state,
            double lagSeconds,
            @Nullable String problem) {}
}
