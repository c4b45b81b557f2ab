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
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A function that DuckDB calls back into Java, a vector at a time, for what its SQL cannot do exactly or as quickly. A
 * NULL argument gives NULL. The body runs on many threads, must depend on its arguments alone, and may throw a {@link
 * QueryException}.
 *
 * @param variadic whether any number of texts may follow the parameters
 * @param streams whether the body makes one pass over bytes: then it needs little heap, and its results are not kept
 */
public record JavaFunction(
        String name, Type result, List<Type> parameters, boolean variadic, boolean streams, Body body) {
    /** A row with less text needs no account of the heap, and a vector with less none of its memory. */
    private static final int LONG_ROW = 1 << 16;

    private static final int LONG_VECTOR = 1 << 20;

    /** Long rows share two fifths of the heap, in KiB. */
    private static final int HEAP_FOR_ROWS =
            (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 2560);

    private static final Semaphore HEAP = new Semaphore(HEAP_FOR_ROWS, true);
    private static final AtomicInteger REGISTERED = new AtomicInteger();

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
        int id = REGISTERED.incrementAndGet();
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
                            apply(id, input, output);
                        } catch (QueryException e) {
                            throw RuntimeErrors.throughDuckDb(e);
                        }
                    })
                    .register(connection);
        }
    }

    private void apply(int id, DuckDBDataChunkReader input, DuckDBWritableVector output) {
        int rows = (int) input.rowCount();
        if (rows == 0) {
            return;
        }
        Arguments arguments = new Arguments(input);
        Results results = new Results(output, rows, arguments);
        long[] key = new long[RecentResults.LONGEST_KEY];
        key[0] = id;
        // Hits pay for new entries, so a column whose values never repeat adds few.
        int credit = 256;
        for (int row = 0; row < rows; row++) {
            if (!arguments.moveTo(row)) {
                results.add(null);
                continue;
            }
            int length = streams || credit == 0 ? 0 : arguments.identify(key);
            int bucket = length == 0 ? 0 : RecentResults.bucket(key, length);
            RecentResults.Entry known = length == 0 ? null : RecentResults.find(bucket, key, length);
            Object value = known != null ? known.result : evaluate(arguments);
            if (known != null) {
                credit += 16;
            } else if (length > 0) {
                RecentResults.add(bucket, key, length, value);
                credit--;
            }
            results.add(value);
        }
        results.flush();
    }

    private @Nullable Object evaluate(Arguments arguments) {
        arguments.checkInterrupt();
        long length = arguments.textLength();
        int heap = length < LONG_ROW ? 0 : takeHeap(length, arguments);
        try {
            Object value = body.apply(arguments);
            return value instanceof String text ? text.getBytes(StandardCharsets.UTF_8) : value;
        } finally {
            if (heap > 0) {
                HEAP.release(heap);
            }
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

    /** Fills the output. Texts go over in batches, so that the heap never holds a whole vector of long ones. */
    private final class Results {
        private final DuckDBWritableVector output;
        private final long address;
        private final Arguments arguments;
        private final byte[][] texts;
        private int size;
        private int flushed;

        private long flushedBytes;

        Results(DuckDBWritableVector output, int rows, Arguments arguments) {
            this.output = output;
            this.arguments = arguments;
            address = Arguments.open(output);
            texts = new byte[result == Type.VARCHAR ? rows : 0][];
        }

        void add(@Nullable Object value) {
            int row = size++;
            if (value instanceof byte[] text) {
                texts[row] = text;
                arguments.reserve(text.length);
                if (arguments.reserved() - flushedBytes > LONG_VECTOR) {
                    flush();
                }
            } else if (value instanceof Boolean truth) {
                MemoryUtil.putByte(address + row, (byte) (truth ? 1 : 0));
            } else if (value instanceof Number number) {
                MemoryUtil.putLong(
                        address + (long) row * Long.BYTES,
                        result == Type.DOUBLE ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue());
            } else {
                output.setNull(row);
            }
        }

        void flush() {
            flushedBytes = arguments.reserved();
            if (flushedBytes > LONG_VECTOR) {
                QueryResources.reserve(arguments.caller(), flushedBytes);
            }
            if (result == Type.VARCHAR && size > flushed) {
                output.setStringUtf8Batch(flushed, Arrays.copyOfRange(texts, flushed, size));
                Arrays.fill(texts, flushed, size, null);
            }
            flushed = size;
        }
    }
}
