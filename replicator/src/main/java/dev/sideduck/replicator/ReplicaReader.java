package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Predicate;
import org.duckdb.DuckDBConnection;

/**
 * A connection to the copy. It streams results, and has external access off and its configuration locked.
 */
public interface ReplicaReader extends AutoCloseable {
    DuckDBConnection connection();

    /**
     * Starts a read-only transaction. Its tables have exactly the returned view's definitions, and rows that are at least as
     * new as the view says. It waits until the tables that {@code applied} accepts have no pending changes; any other must
     * be read through {@link #withPending}.
     */
    ReplicaView begin(Predicate<TableName> applied) throws SQLException;

    /** Starts a transaction in which every table can be read as it is stored. */
    default ReplicaView begin() throws SQLException {
        return begin(table -> true);
    }

    /**
     * A catalog for this transaction alone, in which each of these tables stands for its stored rows merged with its pending
     * changes. If they have none, it is the one given.
     */
    Catalog withPending(Catalog catalog, Set<TableName> tables) throws SQLException;

    /** Ends the transaction, also after an error. */
    void end() throws SQLException;

    /** Whether the transaction must be ended, as it keeps too many deleted rows in the file. Safe from any thread. */
    boolean holdsTooMuchSpace();

    /** False once the database was reopened; such a reader must be closed. */
    boolean usable();

    @Override
    void close() throws SQLException;
}
