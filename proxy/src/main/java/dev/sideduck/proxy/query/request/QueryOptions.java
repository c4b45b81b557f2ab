package dev.sideduck.proxy.query.request;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks of one query, besides its rows.
 *
 * @param fresh wait for all that the source has committed; a FRESH hint in the text does the same
 * @param maxLag refuse an older answer
 * @param timeout covers waiting, running and streaming; null for the server's limit
 * @param mixed accept tables that are as of different commits
 * @param ownWrites see every write that was acknowledged through this sidecar
 */
public record QueryOptions(
        Dialect dialect,
        boolean fresh,
        @Nullable Duration maxLag,
        @Nullable Duration timeout,
        ResultForm form,
        boolean mixed,
        boolean ownWrites) {
    public QueryOptions(Dialect dialect, boolean fresh, @Nullable Duration maxLag, @Nullable Duration timeout) {
        this(dialect, fresh, maxLag, timeout, ResultForm.MYSQL, false, true);
    }

    public QueryOptions withTimeout(Duration limit) {
        return new QueryOptions(dialect, fresh, maxLag, limit, form, mixed, ownWrites);
    }

    /** For a query that is part of another statement. */
    public QueryOptions internal() {
        return new QueryOptions(Dialect.MYSQL, fresh, maxLag, timeout, ResultForm.MYSQL, mixed, ownWrites);
    }
}
