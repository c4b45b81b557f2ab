package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.VectorMemory.LONGEST_INLINE;
import static dev.sideduck.proxy.sql.expr.VectorMemory.STRING_SIZE;

import java.util.Arrays;
import java.util.BitSet;
import org.apache.arrow.memory.util.MemoryUtil;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Fills a Java function's output, row after row. Texts that do not fit into their cells go to DuckDB joined as one, in
 * one call, and the cells then point into that.
 */
final class ResultVector {
    /** A vector with less text needs no account of its memory. It is also the most that is kept back on the heap. */
    private static final int LONG_VECTOR = 1 << 20;

    private final DuckDBWritableVector output;
    private final Arguments arguments;
    private final long address;
    private final long validity;
    private final int size;
    private final boolean real;

    /** The rows whose cells hold an offset into {@link #joined}, where they are to hold a pointer. */
    private final BitSet waiting = new BitSet();

    private byte[] joined = new byte[0];
    private int joinedLength;

    ResultVector(DuckDBWritableVector output, Arguments arguments) {
        this.output = output;
        this.arguments = arguments;
        address = VectorMemory.data(output);
        validity = VectorMemory.validity(output);
        size = VectorMemory.cellSize(output.getType());
        real = output.getType() == DuckDBColumnType.DOUBLE;
        // The driver starts it with every row NULL and every cell zero.
        MemoryUtil.setMemory(validity, (output.rowCount() + Byte.SIZE - 1) / Byte.SIZE, (byte) -1);
    }

    void set(int row, @Nullable Object value) {
        if (value instanceof byte[] text) {
            setText(row, text);
        } else if (value instanceof Boolean truth) {
            MemoryUtil.putByte(cell(row), (byte) (truth ? 1 : 0));
        } else if (value instanceof Number number) {
            MemoryUtil.putLong(cell(row), real ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue());
        } else {
            MemoryUtil.putByte(validity + row / Byte.SIZE, (byte) (validityOf(row) & ~(1 << row % Byte.SIZE)));
        }
    }

    void repeat(int row, int earlier) {
        if ((validityOf(earlier) >> earlier % Byte.SIZE & 1) == 0) {
            set(row, null);
        } else if (size == 1) {
            MemoryUtil.putByte(cell(row), MemoryUtil.getByte(cell(earlier)));
        } else {
            MemoryUtil.putLong(cell(row), MemoryUtil.getLong(cell(earlier)));
            if (size == STRING_SIZE) {
                MemoryUtil.putLong(cell(row) + Long.BYTES, MemoryUtil.getLong(cell(earlier) + Long.BYTES));
                // Whatever reads the vector may copy each row.
                arguments.reserve(MemoryUtil.getInt(cell(row)));
                if (waiting.get(earlier)) {
                    waiting.set(row);
                }
            }
        }
    }

    private void setText(int row, byte[] text) {
        arguments.reserve(text.length);
        if (joinedLength + (long) text.length > LONG_VECTOR) {
            flush();
        }
        if (text.length > LONG_VECTOR) {
            output.setStringUtf8Batch(row, new byte[][] {text});
            return;
        }
        MemoryUtil.putInt(cell(row), text.length);
        if (text.length <= LONGEST_INLINE) {
            for (int at = 0; at < text.length; at++) {
                MemoryUtil.putByte(cell(row) + Integer.BYTES + at, text[at]);
            }
            return;
        }
        if (joinedLength + text.length > joined.length) {
            joined = Arrays.copyOf(joined, Math.max(1 << 12, Math.min(LONG_VECTOR, 4 * (joinedLength + text.length))));
        }
        System.arraycopy(text, 0, joined, joinedLength, text.length);
        MemoryUtil.putLong(cell(row) + Long.BYTES, joinedLength);
        joinedLength += text.length;
        waiting.set(row);
    }

    void flush() {
        if (arguments.reserved() > LONG_VECTOR) {
            QueryResources.reserve(arguments.caller(), arguments.reserved());
        }
        int first = waiting.nextSetBit(0);
        if (first < 0) {
            return;
        }
        int length = MemoryUtil.getInt(cell(first));
        output.setStringUtf8Batch(first, new byte[][] {Arrays.copyOf(joined, joinedLength)});
        long start = MemoryUtil.getLong(cell(first) + Long.BYTES);
        MemoryUtil.putInt(cell(first), length);
        for (int row = waiting.nextSetBit(first + 1); row >= 0; row = waiting.nextSetBit(row + 1)) {
            long text = start + MemoryUtil.getLong(cell(row) + Long.BYTES);
            MemoryUtil.putInt(cell(row) + Integer.BYTES, MemoryUtil.getInt(text));
            MemoryUtil.putLong(cell(row) + Long.BYTES, text);
        }
        waiting.clear();
        joinedLength = 0;
    }

    private long cell(int row) {
        return address + (long) row * size;
    }

    private byte validityOf(int row) {
        return MemoryUtil.getByte(validity + row / Byte.SIZE);
    }
}
