package dev.sideduck.proxy.forward;

import org.jspecify.annotations.Nullable;

/** A client's prepared statement, which is prepared on MySQL when it first runs there. */
public final class RemoteStatement {
    final byte[] sql;
    final @Nullable String database;

    /** MySQL's id for it. */
    @Nullable
    Integer id;

    boolean cursorOpen;

    /** {@code database} was the default when the client prepared it. */
    public RemoteStatement(byte[] sql, @Nullable String database) {
        this.sql = sql;
        this.database = database;
    }

    public byte[] sql() {
        return sql;
    }

    public boolean hasCursor() {
        return cursorOpen;
    }
}
