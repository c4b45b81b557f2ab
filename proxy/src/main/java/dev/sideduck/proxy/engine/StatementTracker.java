package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.activity.Activity;
import dev.sideduck.proxy.activity.RunningStatement;
import dev.sideduck.proxy.activity.ShapeKey;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.RowPayloads;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reports one session's statements to the {@link Activity}. A query ends with its last row. */
final class StatementTracker {
    private final Activity activity;
    private final SessionState session;
    private final @Nullable RemoteSession remote;
    private @Nullable RunningStatement current;

    StatementTracker(Activity activity, SessionState session, @Nullable RemoteSession remote) {
        this.activity = activity;
        this.session = session;
        this.remote = remote;
    }

    Outcome run(ParsedStatement statement, Supplier<Outcome> work) {
        Cancellation cancellation = session.cancellation();
        RunningStatement call = activity.begin(key(statement), session.servesOneRequest(), () -> {
            cancellation.cancel();
            if (remote != null) {
                remote.interrupt();
            }
        });
        Outcome outcome;
        current = call;
        try {
            outcome = work.get();
        } catch (RuntimeException | Error e) {
            QueryException failure = Failures.of(e);
            call.failed(failure, 0);
            throw failure;
        } finally {
            current = null;
        }
        if (outcome instanceof Outcome.Answered answered) {
            return new Outcome.Answered(follow(answered.rows(), call));
        } else if (outcome instanceof Outcome.LookedUp lookup) {
            call.forwarding(Reason.LOOKUP.label(), null);
            call.answered(lookup.payloads().size() - lookup.columns(), false);
        } else if (outcome instanceof Outcome.Done done) {
            call.answered(done.affectedRows(), false);
        } else if (((Outcome.Forwarded) outcome).succeeded()) {
            call.answered(Objects.requireNonNull(remote).lastRows(), false);
        } else {
            call.failedOnMySql();
        }
        return outcome;
    }

    /** Says that the statement being run goes to MySQL; {@code failure} is the copy's, if that was tried. */
    void forwarding(Reason reason, @Nullable QueryException failure) {
        Objects.requireNonNull(current).forwarding(reason.label(), failure);
    }

    /** For rows that were at hand. */
    Rows answered(ParsedStatement statement, long start, Rows rows) {
        return follow(rows, activity.beginAnswered(key(statement), start));
    }

    /** A statement that cannot be prepared never runs, so that counts as its call. */
    void notPrepared(ParsedStatement statement, long start, QueryException failure) {
        activity.beginAnswered(key(statement), start).failed(failure, 0);
    }

    private ShapeKey key(ParsedStatement statement) {
        return new ShapeKey(
                session.client().user(),
                statement.settings().database(),
                statement.isDuckDb() ? Dialect.DUCKDB : Dialect.MYSQL,
                statement.shape());
    }

    private static Rows follow(Rows rows, RunningStatement call) {
        if (rows instanceof QueryRows own) {
            own.result().onEnd((count, failure) -> {
                if (failure == null) {
                    call.answered(count, own.result().cached());
                } else {
                    call.failed(failure, count);
                }
            });
            return rows;
        }
        return new Rows() {
            private long count;

            @Override
            public List<OutputColumn> columns() {
                return rows.columns();
            }

            @Override
            public @Nullable RowPayloads next(DisplaySettings format) {
                RowPayloads batch = rows.next(format);
                count += batch == null ? 0 : batch.size();
                return batch;
            }

            @Override
            public void close() {
                call.answered(count, false);
                rows.close();
            }
        };
    }
}
