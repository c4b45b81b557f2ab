package dev.sideduck.proxy.query;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks of one query, besides its rows.
 *
 * @param fresh wait for all that the source has committed; a FRESH hint in the text does the same
 * @param maxLag refuse an older answer
 * @param timeout covers waiting, running and streaming; null for the server's limit
 */
public record QueryOptions(
        Dialect dialect,
        boolean fresh,
        @Nullable Duration maxLag,
        @Nullable Duration timeout,

        ResultForm form) {
    public static final QueryOptions DEFAULT = new QueryOptions(Dialect.MYSQL, false, null, null);

    public QueryOptions(Dialect dialect, boolean fresh, @Nullable Duration maxLag, @Nullable Duration timeout) {
        this(dialect, fresh, maxLag, timeout, ResultForm.MYSQL);
    }
}
