package dev.sideduck.proxy.activity;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One call of a statement. The thread that runs it ends it; others may look at it and cancel it. */
public final class RunningStatement {
    private final Activity activity;
    private final long id;
    private final ShapeKey key;
    private final boolean overHttp;
    private final long start;
    private final Runnable canceller;
    private volatile @Nullable String forwardedFor;
    private @Nullable QueryException copyFailure;

    /** Guarded by this, so that a late cancel cannot hit the connection's next statement. */
    private boolean ended;

    RunningStatement(Activity activity, long id, ShapeKey key, boolean overHttp, long start, Runnable canceller) {
        this.activity = activity;
        this.id = id;
        this.key = key;
        this.overHttp = overHttp;
        this.start = start;
        this.canceller = canceller;
    }

    public long id() {
        return id;
    }

    public ShapeKey key() {
        return key;
    }

    public boolean overHttp() {
        return overHttp;
    }

    public double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    public StatementRoute route() {
        return forwardedFor == null ? StatementRoute.DUCKDB : StatementRoute.MYSQL;
    }

    /** {@code failure} is the copy's, if that was tried first. */
    public void forwarding(String reason, @Nullable QueryException failure) {
        forwardedFor = reason;
        copyFailure = failure;
    }

    public void answered(long rows, boolean cached) {
        end(route(), rows, cached, false, forwardedFor, copyFailure);
    }

    /** A statement that MySQL rejects too may just be wrong. */
    public void failedOnMySql() {
        end(route(), 0, false, true, forwardedFor, copyFailure != null && isRefusal(copyFailure) ? copyFailure : null);
    }

    public void failed(QueryException failure, long rows) {
        String reason = failure.code().name().toLowerCase(Locale.ROOT);
        boolean refused = isRefusal(failure);
        end(refused ? StatementRoute.REFUSED : route(), rows, false, true, reason, refused ? failure : null);
    }

    private static boolean isRefusal(QueryException failure) {
        return failure.code() == ErrorCode.NOT_SUPPORTED
                || RefusalText.ABOUT_THE_COPY.contains(failure.code())
                || failure.code().category() == ErrorCode.Category.DENIED;
    }

    private void end(
            StatementRoute route,
            long rows,
            boolean cached,
            boolean failed,
            @Nullable String reason,
            @Nullable QueryException refusal) {
        synchronized (this) {
            if (ended) {
                return;
            }
            ended = true;
        }
        activity.end(this, new Ending(route, System.nanoTime() - start, rows, cached, failed, reason, refusal));
    }

    /** False if it has ended. */
    synchronized boolean cancel() {
        if (!ended) {
            canceller.run();
        }
        return !ended;
    }
}
