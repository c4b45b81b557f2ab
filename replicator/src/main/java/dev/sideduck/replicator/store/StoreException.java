package dev.sideduck.replicator.store;

import java.sql.SQLException;

/** A failure of DuckDB, as opposed to one of the source. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final StoreFault fault;
    private final boolean passing;

    StoreException(SQLException cause) {
        this(StoreFault.of(cause), cause);
    }

    // A message about data quotes it, and must not reach a log.
    private StoreException(StoreFault fault, SQLException cause) {
        super(
                fault == StoreFault.DATA ? "DuckDB cannot hold one of the values" : cause.getMessage(),
                fault == StoreFault.DATA ? null : cause);
        this.fault = fault;
        this.passing = fault == StoreFault.MEMORY
                && !String.valueOf(cause.getMessage()).contains("FATAL");
    }

    private StoreException(StoreException lasting) {
        super(lasting.getMessage(), lasting.getCause());
        this.fault = lasting.fault;
        this.passing = false;
    }

    /** The same failure, after which the work must not simply be done again. */
    StoreException lasting() {
        return new StoreException(this);
    }

    /** Whether the same work may succeed once others have given memory back. */
    public boolean isPassing() {
        return passing;
    }

    public StoreFault fault() {
        return fault;
    }
}
