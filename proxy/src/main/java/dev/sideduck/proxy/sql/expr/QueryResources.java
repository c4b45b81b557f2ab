package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What the expressions of one DuckDB connection's query use outside DuckDB's control: memory for the strings that they
 * build, which DuckDB does not count, and time in Java, which it cannot interrupt. Java functions run on any of DuckDB's
 * threads, so each call names its connection through a DuckDB variable.
 */
public final class QueryResources implements AutoCloseable {
    private static final String VARIABLE = "sideduck_connection";
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final Map<Integer, QueryResources> ATTACHED = new ConcurrentHashMap<>();
    private static final AtomicLong TAKEN = new AtomicLong();
    private static volatile long allowed = 128L << 20;

    /** DuckDB keeps the latest vector of each call in each of its threads. */
    private record Vector(Thread thread, int call) {}

    private final int id = IDS.incrementAndGet();
    private final Map<Vector, Long> vectors = new ConcurrentHashMap<>();
    private volatile boolean interrupted;

    private QueryResources() {}

    /** Sets how many bytes the expressions of all queries may hold together. */
    public static void allow(long bytes) {
        allowed = bytes;
    }

    public static QueryResources attach(Connection connection) throws SQLException {
        QueryResources resources = new QueryResources();
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute("SET VARIABLE " + VARIABLE + " = " + ((long) resources.id << Integer.SIZE));
        }
        ATTACHED.put(resources.id, resources);
        return resources;
    }

    /** Makes the running query's Java functions fail. Any thread may call it. */
    public void interrupt() {
        interrupted = true;
    }

    /** The query has ended: its memory is free, and the next one is not interrupted. */
    public void reset() {
        interrupted = false;
        vectors.keySet().forEach(vector -> hold(vector, 0));
        vectors.clear();
    }

    @Override
    public void close() {
        ATTACHED.remove(id);
        reset();
    }

    /** A BIGINT that tells a Java function its connection, and tells this call from the query's others. */
    static String caller(String call) {
        return "(coalesce(getvariable('" + VARIABLE + "'), 0) + " + (call.hashCode() & Integer.MAX_VALUE) + ")";
    }

    static @Nullable QueryResources of(long caller) {
        return ATTACHED.get((int) (caller >>> Integer.SIZE));
    }

    void checkInterrupt() {
        if (interrupted) {
            throw new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted");
        }
    }

    /** Accounts for the vector that a call is about to build on this thread, in place of its last one. */
    static void reserve(long caller, long bytes) {
        QueryResources owner = of(caller);
        Vector vector = new Vector(Thread.currentThread(), (int) caller);
        if ((owner == null ? bytes : owner.hold(vector, Math.min(bytes, allowed + 1))) > allowed) {
            if (owner != null) {
                owner.hold(vector, 0);
            }
            throw new QueryException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Out of memory: the strings that queries are building need more than " + (allowed >> 20)
                            + " MiB at once. Filter the rows or shorten long values with LEFT() first, or raise the setting memory");
        }
    }

    private long hold(Vector vector, long bytes) {
        return TAKEN.addAndGet(bytes - Objects.requireNonNullElse(vectors.put(vector, bytes), 0L));
    }
}
