package dev.sideduck.replicator.store;

import java.sql.SQLException;

/** A failure of DuckDB, as opposed to one of the source. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final StoreFault fault;

    StoreException(SQLException cause) {
        this(StoreFault.of(cause), cause);
    }

    // A message about data quotes it, and must not reach a log.
    private StoreException(StoreFault fault, SQLException cause) {
        super(
                fault == StoreFault.DATA ? "DuckDB cannot hold one of the values" : cause.getMessage(),
                fault == StoreFault.DATA ? null : cause);
        this.fault = fault;
    }

    public StoreFault fault() {
        return fault;
    }
}
