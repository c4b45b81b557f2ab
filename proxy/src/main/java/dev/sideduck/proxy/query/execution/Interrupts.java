package dev.sideduck.proxy.query.execution;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBConnection;
import org.slf4j.LoggerFactory;

/** Stops what a connection is doing. It reaches into the driver, whose own cancel does nothing once rows are fetched. */
final class Interrupts {
    private static final Method INTERRUPT;
    private static final Field LOCK;
    private static final Field CLOSING;

    static {
        try {
            INTERRUPT = DuckDBConnection.class.getDeclaredMethod("interrupt");
            INTERRUPT.setAccessible(true);
            LOCK = DuckDBConnection.class.getDeclaredField("connRefLock");
            LOCK.setAccessible(true);
            CLOSING = DuckDBConnection.class.getDeclaredField("closing");
            CLOSING.setAccessible(true);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This DuckDB driver cannot be interrupted", e);
        }
    }

    private Interrupts() {}

    /** Does not block, and so may miss. The watchdog repeats it until the query has stopped. */
    static void send(DuckDBConnection connection) {
        try {
            Lock lock = (Lock) LOCK.get(connection);
            // The lock keeps the connection open meanwhile. If it is taken, that is by a close, or by a query being
            // planned.
            boolean locked = lock.tryLock();
            try {
                if (locked || !CLOSING.getBoolean(connection)) {
                    INTERRUPT.invoke(connection);
                }
            } finally {
                if (locked) {
                    lock.unlock();
                }
            }
        } catch (IllegalAccessException | InvocationTargetException e) {
            LoggerFactory.getLogger(Interrupts.class).debug("A connection closed before its interrupt", e);
        }
    }
}
