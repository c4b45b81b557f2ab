package dev.sideduck.proxy.activity;

import dev.sideduck.proxy.auth.User;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The statements of both ports. A user sees their own, and an administrator all. Safe for use by many threads. */
public final class Activity {
    public static final int MOST_SHAPES = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(Activity.class);
    private static final Comparator<ShapeTotals> HEAVIEST_FIRST =
            Comparator.comparingDouble(ShapeTotals::seconds).reversed();

    private final long slowNanos;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, RunningStatement> running = new ConcurrentHashMap<>();
    private final Map<ShapeKey, ShapeTally> tallies = new ConcurrentHashMap<>();

    /** Statements that take {@code slow} or longer are logged; none if it is null. */
    public Activity(@Nullable Duration slow) {
        this.slowNanos = slow == null ? Long.MAX_VALUE : slow.toNanos();
    }

    /** Lists the statement as running until it ends. {@code canceller} may block. */
    public RunningStatement begin(ShapeKey key, boolean overHttp, Runnable canceller) {
        RunningStatement statement =
                new RunningStatement(this, lastId.incrementAndGet(), key, overHttp, System.nanoTime(), canceller);
        running.put(statement.id(), statement);
        return statement;
    }

    /** For a statement that began at this {@link System#nanoTime}, and whose answer is at hand. It is not listed. */
    public RunningStatement beginAnswered(ShapeKey key, long start) {
        return new RunningStatement(this, 0, key, false, start, () -> {});
    }

    void end(RunningStatement statement, Ending ending) {
        ShapeKey key = statement.key();
        running.remove(statement.id());
        ShapeTally tally = tallies.get(key);
        String firstRefusal = (tally == null ? admit(key) : tally).add(ending);
        if (firstRefusal != null) {
            LOG.info("{} {} [{}]", ending.route() == StatementRoute.MYSQL ? "Forwarded" : "Refused", key, firstRefusal);
        }
        if (ending.nanos() >= slowNanos) {
            LOG.info(
                    "Slow query: {} s, {} rows, route {}{}, {}",
                    String.format(Locale.ROOT, "%.3f", ending.nanos() / 1e9),
                    ending.rows(),
                    ending.route().name().toLowerCase(Locale.ROOT),
                    ending.reason() == null ? "" : " (" + ending.reason() + ")",
                    key);
        }
    }

    /** Drops many at once, so that sorting is rare and a new shape has time to gain weight. */
    private synchronized ShapeTally admit(ShapeKey key) {
        if (tallies.size() >= MOST_SHAPES) {
            tallies.values().stream()
                    .map(ShapeTally::totals)
                    .sorted(HEAVIEST_FIRST)
                    .skip(MOST_SHAPES / 2)
                    .forEach(light -> tallies.remove(light.key()));
        }
        return tallies.computeIfAbsent(key, ShapeTally::new);
    }

    /** Heaviest first. */
    public List<ShapeTotals> shapes(User reader) {
        return tallies.values().stream()
                .map(ShapeTally::totals)
                .filter(totals -> totals.calls() > 0 && totals.key().isVisibleTo(reader))
                .sorted(HEAVIEST_FIRST)
                .toList();
    }

    /** Oldest first. */
    public List<RunningStatement> running(User reader) {
        return running.values().stream()
                .filter(statement -> statement.key().isVisibleTo(reader))
                .sorted(Comparator.comparingLong(RunningStatement::id))
                .toList();
    }

    /** False if the user sees no such statement. Blocks. */
    public boolean cancel(User user, long id) {
        RunningStatement statement = running.get(id);
        boolean cancelled = statement != null && statement.key().isVisibleTo(user) && statement.cancel();
        if (cancelled) {
            LOG.info("{} cancelled query {}", user, id);
        }
        return cancelled;
    }
}
