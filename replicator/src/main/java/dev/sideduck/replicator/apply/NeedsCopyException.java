package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.rows.NotRepeatableException;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.types.ImpossibleDateException;
import dev.sideduck.replicator.types.RowTooLargeException;
import dev.sideduck.replicator.types.UndecodableException;
import java.time.DateTimeException;
import java.util.function.Supplier;

/** A table's changes cannot be applied exactly. The open batch is rolled back and run again with that table stale. */
public final class NeedsCopyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient TableName table;
    private final transient CopyCause copyCause;
    private final boolean inCopy;
    private boolean inLog;

    public NeedsCopyException(TableName table, CopyCause copyCause) {
        this(table, copyCause, false);
    }

    /** {@code inCopy} says that the new copy failed, and not the one that answers queries. */
    public NeedsCopyException(TableName table, CopyCause copyCause, boolean inCopy) {
        super(table + ": " + copyCause.reason());
        this.table = table;
        this.copyCause = copyCause;
        this.inCopy = inCopy;
    }

    public NeedsCopyException(TableName table, UndecodableException failure) {
        this(table, causeOf(failure));
    }

    /** What a failure means for the next attempt at a copy. */
    public static CopyCause causeOf(UndecodableException failure) {
        String reason = String.valueOf(failure.getMessage());
        if (failure instanceof ImpossibleDateException date) {
            return new CopyCause(reason, date.column(), false, 0);
        } else if (failure instanceof NotRepeatableException) {
            return new CopyCause(reason, null, true, 0);
        }
        return new CopyCause(
                reason, null, false, failure instanceof RowTooLargeException ? CopyAttempt.FAILURES_TO_STOP : 1);
    }

    /** Runs work on one table, and blames that table for whatever its data causes. */
    public static <T> T blaming(TableName table, Supplier<T> work) {
        try {
            return work.get();
        } catch (UndecodableException e) {
            throw new NeedsCopyException(table, e);
        } catch (IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new NeedsCopyException(table, new UndecodableException("a row does not fit the table's definition"));
        } catch (StoreException e) {
            throw e.fault() == StoreFault.DATA
                    ? new NeedsCopyException(table, new UndecodableException(String.valueOf(e.getMessage())))
                    : e;
        }
    }

    public static void blamingRun(TableName table, Runnable work) {
        blaming(table, () -> {
            work.run();
            return table;
        });
    }

    /** The same failure, with the table's pending changes to blame rather than the open batch. */
    public NeedsCopyException ofLog() {
        NeedsCopyException failure = new NeedsCopyException(table, copyCause, inCopy);
        failure.inLog = true;
        return failure;
    }

    boolean inLog() {
        return inLog;
    }

    boolean inCopy() {
        return inCopy;
    }

    public TableName table() {
        return table;
    }

    public CopyCause copyCause() {
        return copyCause;
    }
}
