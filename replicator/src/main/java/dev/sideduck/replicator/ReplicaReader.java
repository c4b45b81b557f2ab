package dev.sideduck.replicator;

import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/**
 * A connection to the copy. It streams results, and has external access off and its configuration locked.
 */
public interface ReplicaReader extends AutoCloseable {
    DuckDBConnection connection();

    /**
     * Starts a read-only transaction. Its tables have exactly the returned view's definitions, and rows that are at
     * least as new as the view says.
     */
    ReplicaView begin() throws SQLException;

    /** Ends the transaction, also after an error. */
    void end() throws SQLException;

    /** Whether the transaction must be ended, as it keeps too many deleted rows in the file. Safe from any thread. */
    boolean holdsTooMuchSpace();

    /** False once the database was reopened; such a reader must be closed. */
    boolean usable();

    @Override
    void close() throws SQLException;
}
