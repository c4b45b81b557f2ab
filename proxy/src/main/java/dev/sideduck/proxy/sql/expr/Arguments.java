package dev.sideduck.proxy.sql.expr;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * One row's arguments to a Java function, none of them NULL. They are read from DuckDB's memory, because the driver's
 * getters take a lock and a native call for each value. Strings have the layout of <a
 * href="https://duckdb.org/docs/stable/clients/c/vector#strings">duckdb_string_t</a>.
 */
public final class Arguments {
    private static final int STRING_SIZE = 16;
    private static final int LONGEST_INLINE = 12;
    private static final java.lang.reflect.Field READ_DATA = buffer(DuckDBReadableVector.class, "data");
    private static final java.lang.reflect.Field WRITE_DATA = buffer(DuckDBWritableVector.class, "data");
    private static final java.lang.reflect.Field VALIDITY = buffer(DuckDBWritableVector.class, "validity");

    /** What {@link #parsed} made of a string, and the two words that identify the string within this vector. */
    private record Cached(long head, long tail, Object value) {}

    private final DuckDBReadableVector[] vectors;
    private final long[] addresses;
    private final int[] sizes;
    private final @Nullable Cached[] cached;
    private final long caller;
    private final @Nullable QueryResources resources;
    private int row;
    private long reserved;

    /** The chunk's first column is {@link QueryResources#caller}. */
    Arguments(DuckDBDataChunkReader input) {
        int count = (int) input.columnCount() - 1;
        vectors = new DuckDBReadableVector[count];
        addresses = new long[count];
        sizes = new int[count];
        cached = new Cached[count];
        for (int i = 0; i < count; i++) {
            vectors[i] = input.vector(i + 1L);
            addresses[i] = address(READ_DATA, vectors[i]);
            DuckDBColumnType type = vectors[i].getType();
            sizes[i] =
                    type == DuckDBColumnType.VARCHAR ? STRING_SIZE : type == DuckDBColumnType.BOOLEAN ? 1 : Long.BYTES;
        }
        caller = input.vector(0).getLong(0);
        resources = QueryResources.of(caller);
    }

    private static java.lang.reflect.Field buffer(Class<?> vector, String name) {
        try {
            java.lang.reflect.Field data = vector.getDeclaredField(name);
            data.setAccessible(true);
            return data;
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("DuckDB's driver has changed its vectors", e);
        }
    }

    private static long address(java.lang.reflect.Field data, Object vector) {
        try {
            return MemoryUtil.getByteBufferAddress((ByteBuffer) data.get(vector));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Where an output's values go. The driver starts it with every row NULL, and this with none. */
    static long open(DuckDBWritableVector output) {
        MemoryUtil.setMemory(address(VALIDITY, output), (output.rowCount() + Byte.SIZE - 1) / Byte.SIZE, (byte) -1);
        return address(WRITE_DATA, output);
    }

    public int size() {
        return vectors.length;
    }

    public String text(int index) {
        return new String(bytes(index), StandardCharsets.UTF_8);
    }

    /** A copy of a text, in UTF-8. */
    public byte[] bytes(int index) {
        byte[] bytes = new byte[length(index)];
        MemoryUtil.copyFromMemory(start(index), bytes, 0, bytes.length);
        return bytes;
    }

    /** What {@code parser} makes of a text that is usually the same in every row, such as a pattern. */
    public <T> T parsed(int index, Class<T> type, Function<String, T> parser) {
        long head = MemoryUtil.getLong(cell(index));
        long tail = MemoryUtil.getLong(cell(index) + Long.BYTES);
        Cached last = cached[index];
        if (last == null || last.head() != head || last.tail() != tail) {
            last = new Cached(head, tail, parser.apply(text(index)));
            cached[index] = last;
        }
        return type.cast(last.value());
    }

    public long integer(int index) {
        return MemoryUtil.getLong(cell(index));
    }

    public double real(int index) {
        return Double.longBitsToDouble(integer(index));
    }

    public boolean bool(int index) {
        return MemoryUtil.getByte(cell(index)) != 0;
    }

    /** Throws if the query was cancelled. Call it now and then where one row can take long. */
    public void checkInterrupt() {
        if (resources != null) {
            resources.checkInterrupt();
        }
    }

    /** Adds to the bytes that this vector will take outside the heap. */
    void reserve(long bytes) {
        reserved += bytes;
    }

    long reserved() {
        return reserved;
    }

    long caller() {
        return caller;
    }

    /** False if one of that row's arguments is NULL. */
    boolean moveTo(int newRow) {
        row = newRow;
        for (DuckDBReadableVector vector : vectors) {
            if (vector.isNull(row)) {
                return false;
            }
        }
        return true;
    }

    /** The bytes of all the row's texts. */
    long textLength() {
        long total = 0;
        for (int i = 0; i < sizes.length; i++) {
            total += sizes[i] == STRING_SIZE ? Integer.toUnsignedLong(length(i)) : 0;
        }
        return total;
    }

    /** Writes words that identify the row's values from {@code key[1]} on. Gives where they end, or 0 if they do not fit. */
    int identify(long[] key) {
        int end = 1;
        for (int i = 0; i < sizes.length; i++) {
            int length = sizes[i] == STRING_SIZE ? length(i) : 0;
            if (end + 2 + length / Long.BYTES > key.length) {
                return 0;
            }
            key[end++] = sizes[i] == STRING_SIZE ? length : sizes[i] == 1 ? MemoryUtil.getByte(cell(i)) : integer(i);
            long start = length == 0 ? 0 : start(i);
            for (int at = 0; at < length; at += Long.BYTES) {
                // The last word overlaps the one before it, so that nothing is read past the text or its cell.
                long word = MemoryUtil.getLong(length < Long.BYTES ? start : start + Math.min(at, length - Long.BYTES));
                key[end++] = length < Long.BYTES ? word & ~(-1L << (Byte.SIZE * length)) : word;
            }
        }
        return end;
    }

    private long cell(int index) {
        return addresses[index] + (long) row * sizes[index];
    }

    private int length(int index) {
        return MemoryUtil.getInt(cell(index));
    }

    private long start(int index) {
        return length(index) <= LONGEST_INLINE
                ? cell(index) + Integer.BYTES
                : MemoryUtil.getLong(cell(index) + Long.BYTES);
    }
}
