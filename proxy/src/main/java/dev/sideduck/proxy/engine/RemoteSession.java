package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A session's own connection to MySQL, which is opened when it is first needed. */
public interface RemoteSession {
    /** What a statement may do to data. */
    enum Effect {
        NONE,
        READS,
        WRITES
    }

    /** A table, or else a view or a stored routine. */
    record NamedObject(TableName name, boolean table) {}

    boolean isConnected();

    boolean isInTransaction();

    /** Whether it is in a state in which no query means the same on the copy. */
    boolean hasDiverged();

    /** Whether MySQL may split statements into other tokens than we do. */
    boolean lexesDifferently();

    /** Whether a variable or a temporary table may give a query of these names another meaning there. Does not block. */
    boolean mayDiffer(Set<TableName> names);

    /** Like {@link #mayDiffer}, but asks MySQL what it does not know. */
    boolean differs(Set<TableName> names);

    /** The columns of one of MySQL's tables that are kept out of the copy. */
    Set<String> excludedColumns(TableName table);

    /** How many rows the statement that was last forwarded gave or changed. */
    long lastRows();

    /** Stops the statement that is running on MySQL, if any. Called from another thread; blocks. */
    void interrupt();

    /** Asks MySQL what these names stand for. */
    List<NamedObject> lookUp(Set<TableName> names);

    /**
     * Brings MySQL's session up to date, and has {@code send} pass the statement on.
     *
     * @return false if MySQL answered with an error
     */
    boolean forward(ParsedStatement statement, Reason reason, Effect effect, BooleanSupplier send);
}
