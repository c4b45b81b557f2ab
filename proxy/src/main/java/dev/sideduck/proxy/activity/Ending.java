package dev.sideduck.proxy.activity;

import dev.sideduck.mysql.error.QueryException;
import org.jspecify.annotations.Nullable;

/**
 * How one call went.
 *
 * @param reason why the copy did not answer, as one word
 * @param refusal the copy's error, unless it was the statement's own fault
 */
record Ending(
        StatementRoute route,
        long nanos,
        long rows,
        boolean cached,
        boolean failed,
        @Nullable String reason,
        @Nullable QueryException refusal) {}
