package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.ColumnBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers distinct keys from 0 by their logged bytes. A before image repeats what was stored, so no collation is needed.
 * An open-addressing table over one byte array, since a batch may hold a million keys.
 */
final class KeyIndex {
    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    private static final int NEIGHBOUR_BITS = 3;

    private final LayoutColumn[] columns;
    private final CellFormat[] formats;
    private final ByteSink keys = new ByteSink();
    private final ByteReader reader = new ByteReader(new byte[0]);
    private int[] ends = new int[16];
    // The hash in the upper half and the number plus one in the lower; 0 is free.
    private long[] slots = new long[32];
    private int size;

    KeyIndex(List<LayoutColumn> columns, CellFormat[] formats) {
        this.columns = columns.toArray(LayoutColumn[]::new);
        this.formats = formats;
    }

    int size() {
        return size;
    }

    /** The number of the key in {@code image}, whose missing cells are those of {@code fallback}. */
    int numberOf(RowImage image, RowImage fallback) {
        int start = keys.size();
        for (LayoutColumn column : columns) {
            int index = column.sourceIndex();
            RowImage source = image.has(index) ? image : fallback;
            keys.put(source.isNull(index) ? 0 : 1);
            if (!source.isNull(index)) {
                ByteReader cell = source.cell(index);
                keys.put(cell, cell.remaining());
            }
        }
        int hash = hash(start);
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int number = (int) slots[slot] - 1;
            if ((int) (slots[slot] >> 32) == hash
                    && Arrays.equals(keys.array(), start(number), ends[number], keys.array(), start, keys.size())) {
                keys.truncate(start);
                return number;
            }
        }
        slots[slot] = (long) hash << 32 | (size + 1);
        ends[size] = keys.size();
        if (++size == ends.length) {
            grow();
        }
        return size - 1;
    }

    /** Decodes a key into the batch's columns from {@code firstColumn} on. */
    void decode(int number, RowBatch batch, int firstColumn) {
        reader.wrap(keys.array(), start(number), ends[number]);
        for (int i = 0; i < columns.length; i++) {
            ColumnBuffer out = batch.column(firstColumn + i);
            if (reader.u8() == 0) {
                out.addNull();
            } else {
                columns[i].codec().readBinlog(reader, formats[columns[i].sourceIndex()], out);
                out.endValue();
            }
        }
    }

    private int start(int number) {
        return number == 0 ? 0 : ends[number - 1];
    }

    private int hash(int start) {
        // Neighbouring integers get neighbouring slots, which saves a cache miss for each row of a bulk change.
        int low = keys.size() - start > 1 ? keys.array()[start + 1] & 0xff : 0;
        reader.wrap(keys.array(), Math.min(start + 2, keys.size()), keys.size());
        long hash = (low >>> NEIGHBOUR_BITS) * MULTIPLIER;
        while (reader.remaining() > 0) {
            hash = (hash ^ (reader.remaining() >= Long.BYTES ? reader.i64() : reader.u8())) * MULTIPLIER;
            hash ^= hash >>> 32;
        }
        return (int) ((hash * MULTIPLIER) >>> 32) + (low & ((1 << NEIGHBOUR_BITS) - 1));
    }

    private void grow() {
        ends = Arrays.copyOf(ends, 2 * ends.length);
        long[] old = slots;
        slots = new long[2 * old.length];
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >> 32) & (slots.length - 1);
                while (slots[slot] != 0) {
                    slot = (slot + 1) & (slots.length - 1);
                }
                slots[slot] = entry;
            }
        }
    }
}
