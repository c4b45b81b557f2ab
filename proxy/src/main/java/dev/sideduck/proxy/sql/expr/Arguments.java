package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.VectorMemory.LONGEST_INLINE;
import static dev.sideduck.proxy.sql.expr.VectorMemory.STRING_SIZE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** One row's arguments to a Java function, none of them NULL, read from the memory of DuckDB's vectors. */
public final class Arguments {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final int PARSED_BITS = 6;
    private static final int SHORT_TEXT = 64;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** What {@link #parsed} made of a string, and the two words that identify the string within this vector. */
    private record Cached(long head, long tail, Object value) {}

    private final int rows;
    private final long[] addresses;
    private final int[] sizes;
    private final long[] valid;

    /** The arguments that are not the same in every row. DuckDB hands over a constant as a whole vector. */
    private final int[] varying;

    private final boolean[] constant;
    private final @Nullable String[] constantTexts;
    private final @Nullable Cached[] cached;
    private final long caller;
    private final @Nullable QueryResources resources;
    private long constantLength = -1;
    private int row;
    private long reserved;

    /** The chunk's first column is {@link QueryResources#caller}. */
    Arguments(DuckDBDataChunkReader input) {
        int count = (int) input.columnCount() - 1;
        rows = (int) input.rowCount();
        addresses = new long[count];
        sizes = new int[count];
        constant = new boolean[count];
        constantTexts = new String[count];
        cached = new Cached[count << PARSED_BITS];
        valid = new long[(rows + Long.SIZE - 1) / Long.SIZE];
        Arrays.fill(valid, -1);
        for (int i = 0; i < count; i++) {
            DuckDBReadableVector vector = input.vector(i + 1L);
            addresses[i] = VectorMemory.data(vector);
            sizes[i] = VectorMemory.cellSize(vector.getType());
            constant[i] = isConstant(addresses[i], sizes[i]);
            long validity = VectorMemory.validity(vector);
            for (int word = 0; validity != 0 && word < valid.length; word++) {
                valid[word] &= MemoryUtil.getLong(validity + (long) word * Long.BYTES);
            }
        }
        varying = IntStream.range(0, count).filter(i -> !constant[i]).toArray();
        caller = MemoryUtil.getLong(VectorMemory.data(input.vector(0)));
        resources = QueryResources.of(caller);
    }

    private boolean isConstant(long address, int size) {
        long head = head(address, size);
        long tail = tail(address, size);
        for (int i = 1; i < rows; i++) {
            long cell = address + (long) i * size;
            if (head(cell, size) != head || tail(cell, size) != tail) {
                return false;
            }
        }
        return true;
    }

    private static long head(long cell, int size) {
        return size == 1 ? MemoryUtil.getByte(cell) : MemoryUtil.getLong(cell);
    }

    private static long tail(long cell, int size) {
        return size == STRING_SIZE ? MemoryUtil.getLong(cell + Long.BYTES) : 0;
    }

    public int size() {
        return sizes.length;
    }

    public String text(int index) {
        String text = constantTexts[index];
        if (text == null) {
            text = new String(bytes(index), StandardCharsets.UTF_8);
            constantTexts[index] = constant[index] ? text : null;
        }
        return text;
    }

    /** A copy of a text, in UTF-8. A short one is quicker to copy by words than by a call. */
    public byte[] bytes(int index) {
        byte[] bytes = new byte[length(index)];
        long start = start(index);
        if (bytes.length < Long.BYTES) {
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = MemoryUtil.getByte(start + at);
            }
        } else if (bytes.length <= SHORT_TEXT) {
            for (int at = 0; at < bytes.length; at += Long.BYTES) {
                int word = Math.min(at, bytes.length - Long.BYTES);
                WORDS.set(bytes, word, MemoryUtil.getLong(start + word));
            }
        } else {
            MemoryUtil.copyFromMemory(start, bytes, 0, bytes.length);
        }
        return bytes;
    }

    /** The first four bytes of a text, the first one lowest, and zeros after its end. They are in the cell itself. */
    int prefix(int index) {
        return MemoryUtil.getInt(cell(index) + Integer.BYTES);
    }

    /** What {@code parser} makes of a text that has few values, such as a pattern. It may read constant arguments too. */
    public <T> T parsed(int index, Class<T> type, Function<String, T> parser) {
        int slot = index << PARSED_BITS;
        Cached only = constant[index] ? cached[slot] : null;
        if (only != null) {
            return type.cast(only.value());
        }
        long head = MemoryUtil.getLong(cell(index));
        long tail = MemoryUtil.getLong(cell(index) + Long.BYTES);
        // What was made of a long text is not kept beside that of others.
        slot += constant[index] || (int) head > Widths.SHORT
                ? 0
                : (int) (((head + tail * GOLDEN) * GOLDEN) >>> -PARSED_BITS);
        Cached last = cached[slot];
        if (last == null || last.head() != head || last.tail() != tail) {
            last = new Cached(head, tail, parser.apply(text(index)));
            cached[slot] = last;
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
        return (valid[row >>> 6] >>> row & 1) != 0;
    }

    /** The bytes of all the row's texts. */
    long textLength() {
        if (constantLength < 0) {
            constantLength = 0;
            for (int i = 0; i < sizes.length; i++) {
                constantLength += constant[i] ? textLength(i) : 0;
            }
        }
        long total = constantLength;
        for (int i : varying) {
            total += textLength(i);
        }
        return total;
    }

    private long textLength(int index) {
        return sizes[index] == STRING_SIZE ? Integer.toUnsignedLong(length(index)) : 0;
    }

    /** Of a text, its length and both its ends count. */
    long hash() {
        long hash = 0;
        for (int i : varying) {
            long cell = cell(i);
            long tail = tail(cell, sizes[i]);
            boolean pointer = sizes[i] == STRING_SIZE && length(i) > LONGEST_INLINE;
            hash = ((hash ^ head(cell, sizes[i])) * GOLDEN
                    ^ (pointer ? MemoryUtil.getLong(tail + length(i) - Long.BYTES) : tail));
            hash = (hash ^ hash >>> Integer.SIZE) * GOLDEN;
        }
        return hash;
    }

    boolean equalsRow(int otherRow) {
        for (int i : varying) {
            long other = addresses[i] + (long) otherRow * sizes[i];
            long mine = tail(cell(i), sizes[i]);
            long theirs = tail(other, sizes[i]);
            if (head(cell(i), sizes[i]) != head(other, sizes[i])
                    || (mine != theirs && (length(i) <= LONGEST_INLINE || !sameBytes(mine, theirs, length(i))))) {
                return false;
            }
        }
        return true;
    }

    /** The last word overlaps the one before it, so that nothing is read past the end. */
    private static boolean sameBytes(long one, long other, int length) {
        for (int at = 0; at < length; at += Long.BYTES) {
            int word = Math.min(at, length - Long.BYTES);
            if (MemoryUtil.getLong(one + word) != MemoryUtil.getLong(other + word)) {
                return false;
            }
        }
        return true;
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
