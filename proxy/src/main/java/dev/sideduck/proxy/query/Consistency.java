package dev.sideduck.proxy.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.query.execution.Execution;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.service.Replica;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Holds one query back until the copy is fit to answer it, and refuses a snapshot that is not. The copy must hold every
 * write that went through this sidecar, or for a fresh read all that the source had committed, and the tables that are
 * read must show one commit.
 */
final class Consistency {
    private static final Duration FRESH_WAIT = Duration.ofSeconds(30);
    static final Duration WAIT = Duration.ofSeconds(5);
    /** Past this, MySQL is likely to answer sooner than the copy catches up. */
    private static final Duration WAIT_BEFORE_FORWARDING = Duration.ofMillis(500);
    /** Ends a wait just before the query's timeout would, since its message says what is behind. */
    private static final Duration MARGIN = Duration.ofMillis(25);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration WAIT_TO_AVOID_MERGE = Duration.ofMillis(25);
    private static final Duration WAIT_TO_AVOID_REWRITE = Duration.ofSeconds(1);
    private static final long LARGE_TABLE_ROWS = 500_000;
    private static final double HOPELESS_LAG_SECONDS = 10;
    private static final Pattern NAMES_TABLES = Pattern.compile("(?i)FROM|TABLE");

    private final Replica replica;
    private final LongSupplier clock;
    private final QueryRequest request;
    private final long arrival;
    private final boolean fresh;
    /** The {@link System#nanoTime} up to which the tables must be complete, if there is one. */
    private final OptionalLong since;

    Consistency(Replica replica, LongSupplier clock, QueryRequest request, long arrival, OptionalLong lastWrite) {
        this.clock = clock;
        this.replica = replica;
        this.request = request;
        this.arrival = arrival;
        this.fresh = request.wantsFresh();
        this.since =
                fresh ? OptionalLong.of(arrival) : request.options().ownWrites() ? lastWrite : OptionalLong.empty();
    }

    QueryRequest request() {
        return request;
    }

    long arrival() {
        return arrival;
    }

    boolean isFresh() {
        return fresh;
    }

    /** Waits for the binlog, so that names mean what they do on the source. */
    void awaitDefinitions(Execution execution, boolean always) {
        if (fresh
                || (!holdsWrites(replica.latest(), Set.of())
                        && (always || NAMES_TABLES.matcher(request.sql()).find()))) {
            await(execution, Set.of(), table -> false);
        }
    }

    /** For a fresh read that could not be planned: a table that is being copied may have what was missing. */
    void awaitNamedTables(Execution execution) {
        String text = request.sql().toLowerCase(Locale.ROOT);
        await(
                execution,
                Set.of(),
                table -> request.user().mayRead(table)
                        && text.contains(table.table().toLowerCase(Locale.ROOT)));
    }

    /** A transaction may go on to read any table. */
    void awaitAllTables(Execution execution) {
        await(execution, Set.of(), request.user()::mayRead);
    }

    void awaitTables(Execution execution, Set<TableName> tables) {
        if (fresh || (!tables.isEmpty() && !holdsWrites(replica.latest(), tables))) {
            await(execution, tables, tables::contains);
        }
        while (mismatch(replica.latest(), tables).isPresent()
                && patience(execution, tables).compareTo(POLL) > 0) {
            execution.cancellation().sleep(POLL);
        }
        awaitApplied(execution, tables);
    }

    /**
     * A query can merge pending changes into what it reads. That slows the scan of a large table by more than applying them
     * takes, and a query in DuckDB's dialect has to be rewritten for it, so these wait a moment for the writer.
     */
    private void awaitApplied(Execution execution, Set<TableName> tables) {
        boolean rewritten = request.options().dialect() == Dialect.DUCKDB;
        ReplicaView view = replica.latest();
        if (rewritten || tables.stream().anyMatch(table -> view.rowCount(table) >= LARGE_TABLE_ROWS)) {
            execution.cancellation().await(() -> {
                replica.awaitApplied(tables::contains, rewritten ? WAIT_TO_AVOID_REWRITE : WAIT_TO_AVOID_MERGE);
                return true;
            });
        }
    }

    /** Describes a cached result whose tables have changed since, if the client's max_lag allows it; else null. */
    QueryResult.@Nullable Head headOfOlder(ResultCache.Entry entry) {
        Duration most = request.options().maxLag();
        if (most == null || fresh || entry.completeAt().isEmpty()) {
            return null;
        }
        long completeAt = entry.completeAt().getAsLong();
        long lag = clock.getAsLong() - completeAt;
        return lag <= most.toNanos() && completeAt - since.orElse(completeAt) >= 0
                ? new QueryResult.Head(entry.plan(), lag / 1e9, entry.position(), true)
                : null;
    }

    /** Whether the view is new enough, and whole. Does not block. */
    boolean isMet(ReplicaView view, Set<TableName> tables) {
        return holdsWrites(view, tables) && mismatch(view, tables).isEmpty();
    }

    /**
     * Throws unless the view may answer, and describes the answer.
     *
     * @param together these tables and those that the transaction has read before
     */
    QueryResult.Head head(Plan plan, ReplicaView view, Set<TableName> together, boolean cached) {
        Set<TableName> tables = plan.tables();
        double lag = view.lagSeconds(tables);
        QueryResult.Head head = new QueryResult.Head(plan, lag, view.position(), cached);
        // A query that reads no table cannot be stale, and pools test their connections with such queries.
        if (tables.isEmpty()) {
            return head;
        }
        Duration most = request.options().maxLag();
        if (most != null && !(lag * 1e9 <= most.toNanos())) {
            throw new QueryException(
                    ErrorCode.TOO_STALE,
                    String.format(
                            Locale.ROOT,
                            "The copy is %.3f s behind MySQL, which is over max_lag (%.3f s)",
                            lag,
                            most.toNanos() / 1e9));
        }
        Optional<String> mismatch = mismatch(view, together);
        if (mismatch.isPresent()) {
            throw new QueryException(
                    ErrorCode.MIXED_COMMITS,
                    "The tables that are read are not as of one commit: " + mismatch.get()
                            + ". Try again, or accept that with SET sideduck_mixed = ON (\"mixed\": true over HTTP)");
        }
        if (!fresh && !holdsWrites(view, tables)) {
            throw writesPending("The snapshot is older.", null);
        }
        return head;
    }

    private Optional<String> mismatch(ReplicaView view, Set<TableName> tables) {
        return request.options().mixed() || tables.size() < 2 ? Optional.empty() : view.mismatch(tables);
    }

    private boolean holdsWrites(ReplicaView view, Set<TableName> tables) {
        if (since.isEmpty()) {
            return true;
        }
        long age = clock.getAsLong() - since.getAsLong();
        return view.lagSeconds(tables) * 1e9 <= age;
    }

    private void await(Execution execution, Set<TableName> known, Predicate<TableName> tables) {
        Duration limit = patience(execution, known);
        try {
            execution.cancellation().await(() -> {
                Duration timeout = limit.isNegative() ? Duration.ZERO : limit;
                if (known.isEmpty()) {
                    replica.awaitCommitted(since.orElseThrow(), tables, timeout);
                } else {
                    replica.awaitFresh(since.orElseThrow(), tables, timeout);
                }
                return true;
            });
        } catch (TimeoutException e) {
            throw fresh
                    ? new QueryException(ErrorCode.TIMED_OUT, "Timed out waiting for fresh data: " + e.getMessage(), e)
                    : writesPending(String.valueOf(e.getMessage()), e);
        }
    }

    private Duration patience(Execution execution, Set<TableName> tables) {
        Duration left = execution.timeLeft().minus(MARGIN);
        Duration usual;
        if (fresh) {
            usual = request.options().timeout() == null ? FRESH_WAIT : left;
        } else if (request.forwardable()) {
            usual = replica.latest().lagSeconds(tables) > HOPELESS_LAG_SECONDS
                    ? Duration.ZERO
                    : WAIT_BEFORE_FORWARDING.minusNanos(clock.getAsLong() - arrival);
        } else {
            usual = WAIT.minusNanos(clock.getAsLong() - arrival);
        }
        return usual.compareTo(left) < 0 ? usual : left;
    }

    private static QueryException writesPending(String why, @Nullable TimeoutException cause) {
        return new QueryException(
                ErrorCode.WRITES_PENDING,
                "The copy may lack a write that was made through this sidecar. " + why
                        + " Try again, or accept that with SET sideduck_own_writes = OFF (\"own_writes\": false over HTTP)",
                cause);
    }
}
