package dev.sideduck.mysql.error;

import org.jspecify.annotations.Nullable;

/** A statement's failure, with a message that is fit to show to the client. */
public final class QueryException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;

    public QueryException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public QueryException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** Refuses what Sideduck cannot answer exactly as MySQL would. */
    public static QueryException notSupported(String construct) {
        return new QueryException(
                ErrorCode.NOT_SUPPORTED, "Sideduck does not support " + construct + "; run this query on MySQL");
    }

    public ErrorCode code() {
        return code;
    }
}
