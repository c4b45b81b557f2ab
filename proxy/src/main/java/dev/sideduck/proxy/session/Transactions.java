package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.query.execution.ClientTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction. Under REPEATABLE READ and SERIALIZABLE its queries share one snapshot; under the two lower
 * levels each sees the latest commit.
 */
public final class Transactions implements AutoCloseable {
    private static final int MAX_SAVEPOINTS = 1000;

    private final SessionState session;
    private final QueryService queries;
    private final List<String> savepoints = new ArrayList<>();
    private Characteristics next = Characteristics.DEFAULT;
    private @Nullable ClientTransaction snapshot;
    /** What stands in for LOCK TABLES: no table changes in it, and it outlasts COMMIT. */
    private @Nullable ClientTransaction locked;

    private boolean open;

    /** What was asked for one transaction; null leaves it to the session. */
    public record Characteristics(
            @Nullable String isolation, @Nullable Boolean readOnly) {
        public static final Characteristics DEFAULT = new Characteristics(null, null);

        Characteristics over(Characteristics base) {
            return new Characteristics(
                    isolation == null ? base.isolation : isolation, readOnly == null ? base.readOnly : readOnly);
        }
    }

    public Transactions(SessionState session, QueryService queries) {
        this.session = session;
        this.queries = queries;
    }

    public boolean isOpen() {
        return open;
    }

    /** Whether a statement would be part of a transaction that outlasts it. */
    public boolean isInside() {
        return open || locked != null || !session.autocommit();
    }

    /** What was asked for the open transaction, or else for the next. */
    public Characteristics characteristics() {
        return next;
    }

    public boolean isReadOnly() {
        return session.client().user().readOnly()
                || (next.readOnly() != null
                        ? next.readOnly()
                        : session.variables().isOn(SystemVariables.READ_ONLY));
    }

    public List<String> savepoints() {
        return List.copyOf(savepoints);
    }

    public void setNext(Characteristics characteristics) {
        if (open) {
            throw new QueryException(
                    ErrorCode.TRANSACTION_IN_PROGRESS,
                    "Transaction characteristics can't be changed while a transaction is in progress");
        }
        next = characteristics.over(next);
    }

    public void begin(Characteristics characteristics) {
        if (open) {
            close();
        }
        Characteristics ofSession =
                new Characteristics(session.variables().text(SystemVariables.ISOLATION), isReadOnly());
        next = characteristics.over(next).over(ofSession);
        open = true;
        snapshot = String.valueOf(next.isolation()).startsWith("READ-") ? null : queries.begin();
    }

    /** The snapshot that a query is to read; null for the latest commit. */
    public @Nullable ClientTransaction forQuery() {
        if (!open && !session.autocommit()) {
            begin(Characteristics.DEFAULT);
        }
        return locked != null ? locked : snapshot;
    }

    public void lockTables() {
        close();
        unlockTables();
        ClientTransaction taken = queries.begin();
        queries.awaitCopy(session.emptyRequest(), taken, session.cancellation());
        locked = taken;
    }

    public void unlockTables() {
        if (locked != null) {
            locked.close();
            locked = null;
            close();
        }
    }

    /** Takes the snapshot now. If the copy is not fit for that, the transaction ends. */
    public void pin() {
        try {
            queries.awaitCopy(session.emptyRequest(), snapshot, session.cancellation());
        } catch (QueryException e) {
            close();
            throw e;
        }
    }

    /** Whether its later queries must agree with tables that it has read from the copy. */
    public boolean hasReadSnapshot() {
        return snapshot != null
                && snapshot.hasRead()
                && isReadOnly()
                && !session.options().mixed();
    }

    /** Whether those tables are known to be the same on the source now. Blocks. */
    public boolean isSnapshotCurrent() {
        return snapshot == null || queries.isCurrent(snapshot, session.cancellation());
    }

    /** Notes that a query read a table. Outside a transaction, that uses up what was asked for the next one. */
    public void tablesRead() {
        if (!open) {
            next = Characteristics.DEFAULT;
        }
    }

    /** Notes a write to a temporary table, which opens a transaction as a read does. */
    public void wrote() {
        forQuery();
        tablesRead();
    }

    /** Ends a transaction that only the last query opened, since MySQL opens none until a table is read. */
    public void undoImplicitBegin(Characteristics asked) {
        close();
        next = asked;
    }

    public void save(String name) {
        forQuery();
        if (open) {
            savepoints.remove(name.toLowerCase(Locale.ROOT));
            if (savepoints.size() == MAX_SAVEPOINTS) {
                throw QueryException.notSupported("more than " + MAX_SAVEPOINTS + " savepoints");
            }
            savepoints.add(name.toLowerCase(Locale.ROOT));
        }
    }

    /** Forgets the later savepoints. */
    public void returnTo(String name, boolean release) {
        int index = savepoints.indexOf(name.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new QueryException(ErrorCode.UNKNOWN_SAVEPOINT, "SAVEPOINT " + name + " does not exist");
        }
        savepoints.subList(release ? index : index + 1, savepoints.size()).clear();
    }

    /** Ends the transaction. */
    @Override
    public void close() {
        if (snapshot != null) {
            snapshot.close();
        }
        snapshot = null;
        open = false;
        next = Characteristics.DEFAULT;
        savepoints.clear();
    }
}
