package dev.sideduck.replicator.rows;

import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.types.CellFormat;
import dev.sideduck.replicator.types.ColumnBuffer;
import dev.sideduck.replicator.types.WireType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Where the cells of one row lie in a rows event. It is filled again for each row. */
public final class RowImage {
    private static final int NULL = -1;
    private static final int ABSENT = -2;
    private static final int PARTIAL_JSON = 1;

    private final CellFormat[] formats;
    private final int[] starts;
    private final int[] ends;
    private final BitSet differences = new BitSet();
    private final ByteReader cell = new ByteReader(new byte[0]);
    private BitSet presentSet = new BitSet();
    private int[] present = new int[0];
    private byte[] bytes = new byte[0];

    public RowImage(CellFormat[] formats) {
        this.formats = formats;
        starts = new int[formats.length];
        ends = new int[formats.length];
        Arrays.fill(starts, ABSENT);
    }

    /** Says which columns the images to come have. */
    public RowImage expect(BitSet columns) {
        if (!columns.equals(presentSet)) {
            presentSet = columns;
            present = columns.stream().toArray();
            Arrays.fill(starts, ABSENT);
        }
        return this;
    }

    /** Reads an image: a bit for each present column that is NULL, then the other cells. */
    public void read(ByteReader in) {
        bytes = in.array();
        int nulls = in.skip((present.length + 7) / 8);
        for (int i = 0; i < present.length; i++) {
            int column = present[i];
            if (in.bit(nulls, i)) {
                starts[column] = NULL;
            } else {
                starts[column] = in.position();
                formats[column].skip(in);
                ends[column] = in.position();
            }
        }
    }

    /** Reads what precedes the new image of a partial update: a bit for each JSON column of the table. */
    public void readDifferenceFlags(ByteReader in) {
        differences.clear();
        if ((in.packed() & PARTIAL_JSON) != 0) {
            int seen = 0;
            for (int column = 0; column < formats.length; column++) {
                if (formats[column].type() == WireType.JSON) {
                    differences.set(column, in.bit(in.position(), seen++));
                }
            }
            in.skip((seen + 7) / 8);
        }
    }

    public void clearDifferenceFlags() {
        differences.clear();
    }

    public boolean has(int column) {
        return starts[column] != ABSENT;
    }

    public boolean hasAll(List<LayoutColumn> columns) {
        if (present.length == formats.length) {
            return true;
        }
        return columns.stream().allMatch(column -> presentSet.get(column.sourceIndex()));
    }

    public boolean isNull(int column) {
        return starts[column] == NULL;
    }

    /** Whether the cell holds JSON differences instead of a value. */
    public boolean isDifference(int column) {
        return differences.get(column);
    }

    public boolean hasDifferences() {
        return !differences.isEmpty();
    }

    /** A cell with its length prefix, valid until the next call. */
    public ByteReader cell(int column) {
        return cell.wrap(bytes, starts[column], ends[column]);
    }

    public boolean sameCell(RowImage other, int column) {
        return (starts[column] < 0 || other.starts[column] < 0)
                ? starts[column] == other.starts[column]
                : Arrays.equals(
                        bytes, starts[column], ends[column], other.bytes, other.starts[column], other.ends[column]);
    }

    public void decode(LayoutColumn column, ColumnBuffer out) {
        int index = column.sourceIndex();
        if (starts[index] == NULL) {
            out.addNull();
        } else {
            column.codec().readBinlog(cell(index), formats[index], out);
            out.endValue();
        }
    }
}
