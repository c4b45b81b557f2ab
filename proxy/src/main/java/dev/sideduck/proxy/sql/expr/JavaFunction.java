package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.RuntimeErrors;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A function that DuckDB calls back into Java, a vector at a time, for what its SQL cannot do exactly or as quickly. A
 * NULL argument gives NULL. It is computed once for the rows of a vector that have the same arguments. The body runs on many threads, must depend on its arguments alone, and may throw a {@link
 * QueryException}.
 *
 * @param variadic whether any number of texts may follow the parameters
 * @param streams whether the body makes one pass over bytes: then it needs little heap
 */
public record JavaFunction(
        String name, Type result, List<Type> parameters, boolean variadic, boolean streams, Body body) {
    /** A row with less text needs no account of the heap. */
    private static final int LONG_ROW = 1 << 16;

    private static final int CELL_BITS = 12;
    private static final int CHECK_EVERY = 16;

    /** How many rows in a row may be new before no more repeats are looked for. */
    private static final int PATIENCE = 256;

    /** Long rows share two fifths of the heap, in KiB. */
    private static final int HEAP_FOR_ROWS =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 2560);

    private static final Semaphore HEAP = new Semaphore(HEAP_FOR_ROWS, true);

    /** The types that cross over: String or UTF-8, Long, Double and Boolean. Pass bytes as hex, and times as microseconds. */
    public enum Type {
        VARCHAR,
        BIGINT,
        DOUBLE,
        BOOLEAN
    }

    /** The work for one row. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    public static JavaFunction of(String name, Type result, List<Type> parameters, Body body) {
        return new JavaFunction("sd_" + name, result, parameters, false, false, body);
    }

    public static JavaFunction ofTexts(String name, Type result, Body body) {
        return new JavaFunction("sd_" + name, result, List.of(), true, false, body);
    }

    public JavaFunction streaming() {
        return new JavaFunction(name, result, parameters, variadic, true, body);
    }

    /** The SQL that calls it. DuckDB widens integers to fit, and converts nothing else. */
    public String call(Object... arguments) {
        String list = Sql.list(Arrays.asList(arguments));
        return Sql.call(name, QueryResources.caller(name + list), list);
    }

    public void register(Connection connection) throws SQLException {

        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            builder.withName(name).withParameter(DuckDBColumnType.BIGINT);
            for (Type parameter : parameters) {
                builder.withParameter(DuckDBColumnType.valueOf(parameter.name()));
            }
            (variadic ? builder.withVarArgs(text) : builder)
                    .withReturnType(DuckDBColumnType.valueOf(result.name()))
                    .withVectorizedFunction((input, output) -> {
                        try {
                            apply(input, output);
                        } catch (QueryException e) {
                            throw RuntimeErrors.throughDuckDb(e);
                        }
                    })
                    .register(connection);
        }
    }

    private void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        int rows = (int) input.rowCount();
        if (rows == 0) {
            return;
        }
        Arguments arguments = new Arguments(input);
        arguments.checkInterrupt();
        ResultVector results = new ResultVector(output, arguments);
        // Arithmetic is quicker than a search for the same arguments.
        boolean searches = rows > 1 && !(streams && !variadic && parameters.get(0) != Type.VARCHAR);
        char[] rowsByHash = new char[searches ? 1 << CELL_BITS : 0];
        int credit = searches ? PATIENCE : 0;
        for (int row = 0; row < rows; row++) {
            if (!arguments.moveTo(row)) {
                results.set(row, null);
                continue;
            }
            long textLength = arguments.textLength();
            if (credit > 0 && textLength < LONG_ROW) {
                int slot = (int) (arguments.hash() >>> -CELL_BITS);
                int earlier = rowsByHash[slot] - 1;
                if (earlier >= 0 && arguments.equalsRow(earlier)) {
                    results.repeat(row, earlier);
                    credit += 16;
                    continue;
                }
                rowsByHash[slot] = (char) (row + 1);
                credit--;
            }
            if (row % CHECK_EVERY == 0 || textLength > Widths.SHORT) {
                arguments.checkInterrupt();
            }
            results.set(
                    row, textLength < LONG_ROW ? encoded(body.apply(arguments)) : evaluateLong(arguments, textLength));
        }
        results.flush();
    }

    private static @Nullable Object encoded(@Nullable Object value) {
        return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
    }

    private @Nullable Object evaluateLong(Arguments arguments, long length) {
        int heap = takeHeap(length, arguments);
        try {
            return encoded(body.apply(arguments));
        } finally {
            HEAP.release(heap);
        }
    }

    private int takeHeap(long length, Arguments arguments) {
        long needed = (length * (streams ? 3 : 16)) >> 10;
        if (needed > HEAP_FOR_ROWS) {
            throw new QueryException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Out of memory: a function was given a value of " + (length >> 10)
                            + " KiB. Shorten it with LEFT() first, or raise the setting memory");
        }
        try {
            while (!HEAP.tryAcquire((int) needed, 100, TimeUnit.MILLISECONDS)) {
                arguments.checkInterrupt();
            }
            return (int) needed;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted", e);
        }
    }
}
