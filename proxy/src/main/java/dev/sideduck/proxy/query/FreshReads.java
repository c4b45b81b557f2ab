package dev.sideduck.proxy.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Replica;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Makes a query wait until the copy holds all that the source had committed when the query arrived. */
final class FreshReads {
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(30);
    /** Ends the wait just before the query's timeout would, since its message says what is behind. */
    private static final Duration MARGIN = Duration.ofMillis(25);

    private final Replica replica;
    private final QueryRequest request;
    private final Execution execution;

    FreshReads(Replica replica, QueryRequest request, Execution execution) {
        this.replica = replica;
        this.request = request;
        this.execution = execution;
    }

    /** Waits for the binlog, so that names mean what they do on the source, and then for the tables that are read. */
    void awaitTablesOf(Supplier<Plan> planner) {
        await(table -> false);
        Plan plan;
        try {
            plan = planner.get();
        } catch (QueryException e) {
            // A table that is being copied may have what was missing.
            String text = request.sql().toLowerCase(Locale.ROOT);
            await(table ->
                    request.user().mayRead(table) && text.contains(table.table().toLowerCase(Locale.ROOT)));
            plan = planner.get();
        }
        await(plan.tables()::contains);
    }

    /** A transaction may go on to read any table. */
    void awaitAllTables() {
        await(request.user()::mayRead);
    }

    private void await(Predicate<TableName> tables) {
        Duration left = execution.timeLeft().minus(MARGIN);
        Duration limit = request.options().timeout() == null && left.compareTo(DEFAULT_WAIT) > 0 ? DEFAULT_WAIT : left;
        try {
            execution.cancellation().await(() -> {
                replica.awaitFresh(execution.arrival(), tables, limit.isNegative() ? Duration.ZERO : limit);
                return true;
            });
        } catch (TimeoutException e) {
            throw new QueryException(ErrorCode.TIMED_OUT, "Timed out waiting for fresh data: " + e.getMessage(), e);
        }
    }
}
