package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Arrays;

/** The values of one column in Arrow's layout. A codec writes a value's bytes; the row is then ended here. */
public final class ColumnBuffer extends ByteSink {
    /** The width of a column whose values vary in length. */
    public static final int VARIABLE = 0;

    private final int width;
    private final ByteSink offsets = new ByteSink();
    private long[] nulls = new long[0];
    private int nullCount;
    private int rows;

    public ColumnBuffer(int width) {
        this.width = width;
        clear();
    }

    public void endValue() {
        if (width == VARIABLE) {
            offsets.putInteger(size(), Integer.BYTES);
        }
        rows++;
    }

    public void addNull() {
        int word = rows >> 6;
        if (word >= nulls.length) {
            nulls = Arrays.copyOf(nulls, 2 * word + 1);
        }
        nulls[word] |= 1L << rows;
        nullCount++;
        putZeros(width);
        endValue();
    }

    /** Appends a value of another buffer of the same type. */
    public void add(ColumnBuffer other, int row) {
        if (other.isNull(row)) {
            addNull();
        } else {
            ByteReader value = other.value(row);
            put(value, value.remaining());
            endValue();
        }
    }

    public void clear() {
        truncate(0);
        offsets.truncate(0);
        offsets.putInteger(0, Integer.BYTES);
        Arrays.fill(nulls, 0);
        nullCount = 0;
        rows = 0;
    }

    public int width() {
        return width;
    }

    public boolean isNull(int row) {
        return (validityWord(row >> 6) & 1L << row) == 0;
    }

    public ByteReader value(int row) {
        if (width != VARIABLE) {
            return new ByteReader(array(), row * width, (row + 1) * width);
        }
        ByteReader bounds = new ByteReader(offsets.array()).seek(row * Integer.BYTES);
        return new ByteReader(array(), bounds.i32(), bounds.i32());
    }

    public int nullCount() {
        return nullCount;
    }

    /** The validity bits of 64 rows. */
    public long validityWord(int word) {
        return word < nulls.length ? ~nulls[word] : -1L;
    }

    /** Where each value of a variable width starts, and where the last one ends. */
    public ByteSink offsets() {
        return offsets;
    }
}
