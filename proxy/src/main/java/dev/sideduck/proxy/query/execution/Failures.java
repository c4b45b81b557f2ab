package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.sql.RuntimeErrors;
import java.sql.SQLException;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what goes wrong on the query path into errors for clients. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private static final int MOST_CAUSES = 5;

    private Failures() {}

    /** Any failure as a client's error. One that shows a bug is logged. */
    public static QueryException of(Throwable failure) {
        if (failure instanceof QueryException known) {
            return known;
        }
        if (failure instanceof OutOfMemoryException || failure instanceof OutOfMemoryError) {
            return outOfMemory(failure);
        }
        if (failure instanceof StackOverflowError) {
            return QueryException.notSupported("a query that is nested this deeply");
        }
        LOG.error("A query failed unexpectedly", withoutMessages(failure, MOST_CAUSES));
        return new QueryException(ErrorCode.INTERNAL, "Internal error; Sideduck's log has the details", failure);
    }

    /** A message may quote a literal or a row, which the log must not hold. */
    private static Throwable withoutMessages(Throwable failure, int causes) {
        Throwable cause = failure.getCause();
        Throwable bare = new Throwable(
                failure.getClass().getName(), cause == null || causes == 0 ? null : withoutMessages(cause, causes - 1));
        bare.setStackTrace(failure.getStackTrace());
        return bare;
    }

    public static QueryException fromDuckDb(SQLException failure, Dialect dialect) {
        String message = String.valueOf(failure.getMessage());
        if (isOutOfMemory(failure)) {
            return outOfMemory(failure);
        }
        if (message.startsWith("FATAL") || message.startsWith("Connection Error")) {
            return unavailable(failure);
        }
        if (dialect == Dialect.MYSQL) {
            // The rest of DuckDB's message quotes the translation, which the client did not write.
            return RuntimeErrors.explain(failure)
                    .orElseGet(() -> new QueryException(
                            ErrorCode.QUERY_FAILED, message.lines().findFirst().orElse(""), failure));
        }
        return new QueryException(ErrorCode.QUERY_FAILED, message, failure);
    }

    private static boolean isOutOfMemory(SQLException failure) {
        return String.valueOf(failure.getMessage()).startsWith("Out of Memory Error");
    }

    /** Whether DuckDB's memory was full, which may have been another query's doing. */
    static boolean mayPass(QueryException failure) {
        return hasPassed(failure) || (failure.getCause() instanceof SQLException cause && isOutOfMemory(cause));
    }

    /** Whether the failure did not come again when the query was run to find its cause. */
    static boolean hasPassed(QueryException failure) {
        return failure.getCause() instanceof SQLException cause && DuckDbCursor.hidesCause(cause);
    }

    static QueryException gaveWay() {
        return new QueryException(
                ErrorCode.OUT_OF_MEMORY,
                "The query was stopped because replication needed the memory; try again, or raise Sideduck's memory setting");
    }

    static QueryException snapshotTooOld() {
        return new QueryException(
                ErrorCode.SNAPSHOT_LOST,
                "The query was stopped because its snapshot kept so many changed rows that the data file neared three times its data; run it again, in a shorter transaction or reading its rows sooner");
    }

    static QueryException unavailable(SQLException failure) {
        if (isOutOfMemory(failure)) {
            return outOfMemory(failure);
        }
        LOG.warn("The copy cannot be read: {}", failure.getMessage());
        return new QueryException(ErrorCode.NOT_READY, "The copy cannot be read just now; try again", failure);
    }

    static QueryException busy(String what) {
        return new QueryException(ErrorCode.BUSY, "Too many " + what + "; try again shortly");
    }

    public static QueryException shuttingDown() {
        return new QueryException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }

    static QueryException outOfMemory(@Nullable Throwable cause) {
        return new QueryException(
                ErrorCode.OUT_OF_MEMORY,
                "The query needs more memory than is free; select less, or raise Sideduck's memory setting",
                cause);
    }
}
