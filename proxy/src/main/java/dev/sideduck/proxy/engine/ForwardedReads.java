package dev.sideduck.proxy.engine;

import dev.sideduck.proxy.auth.User;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices when most of a user's reads miss the copy. Safe for use by many threads. */
public final class ForwardedReads {
    private static final Logger LOG = LoggerFactory.getLogger(ForwardedReads.class);
    private static final int FEWEST_READS = 10;
    /** At this many reads all counts are halved, so that the recent ones decide. */
    private static final int MOST_READS = 1000;

    private static final long LOG_PAUSE_NANOS = TimeUnit.HOURS.toNanos(1);

    private final Map<User, Tally> tallies = new ConcurrentHashMap<>();

    /** Guarded by itself. */
    private static final class Tally {
        private final Map<Reason, Integer> forwarded = new EnumMap<>(Reason.class);
        private int reads;
        private long quietUntil = System.nanoTime();

        synchronized void count(User user, @Nullable Reason reason) {
            if (++reads == MOST_READS) {
                reads /= 2;
                forwarded.replaceAll((any, count) -> count / 2);
            }
            if (reason != null) {
                forwarded.merge(reason, 1, Integer::sum);
                if (System.nanoTime() - quietUntil >= 0) {
                    notice(user).ifPresent(text -> {
                        quietUntil = System.nanoTime() + LOG_PAUSE_NANOS;
                        LOG.warn("{}", text);
                    });
                }
            }
        }

        synchronized Optional<String> notice(User user) {
            int all = forwarded.values().stream().mapToInt(count -> count).sum();
            if (reads < FEWEST_READS || 2 * all <= reads) {
                return Optional.empty();
            }
            Reason commonest = Collections.max(forwarded.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            return Optional.of("%d%% of the recent reads of user '%s' went to MySQL, most often because %s (%s). %s"
                    .formatted(100 * all / reads, user, commonest.explanation(), commonest.label(), remedy(commonest)));
        }
    }

    /** A null reason stands for the copy. Reads that were never meant for it do not count. */
    void count(User user, @Nullable Reason reason) {
        if (reason != Reason.HINT && reason != Reason.METADATA) {
            tallies.computeIfAbsent(user, any -> new Tally()).count(user, reason);
        }
    }

    /** Those about the user, or about everyone for an administrator. */
    public List<String> notices(User reader) {
        return tallies.entrySet().stream()
                .filter(entry -> reader.administrator() || reader.equals(entry.getKey()))
                .flatMap(entry -> entry.getValue().notice(entry.getKey()).stream())
                .sorted()
                .toList();
    }

    private static String remedy(Reason reason) {
        return switch (reason) {
            case TRANSACTION ->
                "Give a user for reports read_only: true, turn autocommit on, or use START TRANSACTION READ ONLY.";
            case SESSION_STATE ->
                "Run reports on connections without user variables, temporary tables or unusual settings.";
            case NOT_REPLICATED -> "Add the tables under tables, or see the status for why they are missing.";
            case OWN_WRITES -> "See the status for what holds the copy back, or SET sideduck_own_writes = OFF.";
            case MIXED_COMMITS -> "See the status for the stale table, or SET sideduck_mixed = ON.";
            case LAG -> "See the status for what holds the copy back, or raise sideduck_max_lag.";
            case UNAVAILABLE -> "Raise the setting memory, or run fewer queries at once.";
            default -> "Add the hint /*+ ROUTE_DUCKDB */ to such a query to see what the copy objects to.";
        };
    }
}
