package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.types.UndecodableException;
import java.time.DateTimeException;
import java.util.function.Supplier;

/** A table's changes cannot be applied exactly. The open batch is rolled back and run again with that table stale. */
public final class NeedsCopyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient TableName table;
    private final UndecodableException reason;

    public NeedsCopyException(TableName table, UndecodableException reason) {
        super(table + ": " + reason.getMessage(), reason);
        this.table = table;
        this.reason = reason;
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

    public TableName table() {
        return table;
    }

    public UndecodableException reason() {
        return reason;
    }
}
