package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.types.Codec;
import dev.sideduck.replicator.types.ColumnBuffer;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Rows held as columns on the heap. SQL sees it as the relation {@code b}, with columns c0, c1 and so on. */
public final class RowBatch {
    /** DuckDB writes a batch of this many rows straight to the file, past its log and without copying it again. */
    public static final int ROW_GROUP = 122_880;
    /** From this many bytes in values of variable width, a row is stored with spacers. */
    public static final int LONG_ROW = 8 << 10;

    private final List<LayoutColumn> columns;
    private final ColumnBuffer[] buffers;
    private final List<Field> fields = new ArrayList<>();
    private int rows;

    public RowBatch(List<LayoutColumn> columns) {
        this(columns, List.of());
    }

    /** A batch with further columns that belong to no table. */
    public RowBatch(List<LayoutColumn> columns, List<Codec> extras) {
        this.columns = columns;
        List<Codec> codecs =
                new ArrayList<>(columns.stream().map(LayoutColumn::codec).toList());
        codecs.addAll(extras);
        buffers = new ColumnBuffer[codecs.size()];
        for (int i = 0; i < buffers.length; i++) {
            buffers[i] = new ColumnBuffer(codecs.get(i).width());
            fields.add(codecs.get(i).arrowField("c" + i));
        }
    }

    public ColumnBuffer column(int index) {
        return buffers[index];
    }

    public void endRow() {
        rows++;
    }

    public int rows() {
        return rows;
    }

    public int columns() {
        return buffers.length;
    }

    public boolean isFull(long mostBytes) {
        return rows == ROW_GROUP || bytes() >= mostBytes;
    }

    public long bytes() {
        long bytes = 0;
        for (ColumnBuffer buffer : buffers) {
            bytes += buffer.size() + buffer.offsets().size();
        }
        return bytes;
    }

    public boolean hasLongRow() {
        if (bytes() < LONG_ROW) {
            return false;
        }
        int[] sizes = new int[rows];
        for (ColumnBuffer buffer : buffers) {
            ByteReader ends = new ByteReader(
                    buffer.offsets().array(), Integer.BYTES, buffer.offsets().size());
            for (int row = 0, start = 0; ends.remaining() > 0; row++) {
                int end = ends.i32();
                sizes[row] += end - start;
                start = end;
            }
        }
        return Arrays.stream(sizes).anyMatch(size -> size >= LONG_ROW);
    }

    public void clear() {
        for (ColumnBuffer buffer : buffers) {
            buffer.clear();
        }
        rows = 0;
    }

    /** The expression for one column's values in their stored type. */
    public String stored(int index) {
        return columns.get(index).codec().toStored("b.c" + index);
    }

    /** A SELECT of the table's columns in their stored types. */
    public String select() {
        return IntStream.range(0, columns.size())
                .mapToObj(this::stored)
                .collect(Collectors.joining(", ", "SELECT ", " FROM b"));
    }

    /**
     * Takes out of {@code textFacts} those that the rows go against.
     *
     * @throws UndecodableException for text that DuckDB cannot hold, which MySQL lets through as lone surrogates
     */
    public void checkText(Set<TextFact> textFacts) {
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).name();
            if (fields.get(i).getType() instanceof ArrowType.Utf8
                    && !TextScan.check(buffers[i], name, textFacts)
                    && !TextScan.isUtf8(buffers[i])) {
                throw new UndecodableException(
                        "column " + name
                                + " holds text that is not valid Unicode; correct the value, or list the column under exclude_columns");
            }
        }
    }

    Codec codec(int index) {
        return columns.get(index).codec();
    }

    List<Field> fields() {
        return fields;
    }
}
