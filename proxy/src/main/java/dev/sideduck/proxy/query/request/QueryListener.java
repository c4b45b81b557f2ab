package dev.sideduck.proxy.query.request;

import dev.sideduck.mysql.error.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Hears how each query ended. Implementations must not block. */
@FunctionalInterface
public interface QueryListener {
    /** {@code failure} is null for a query that was answered. */
    void finished(Dialect dialect, @Nullable ErrorCode failure, boolean cached, long nanos);
}
