package dev.sideduck.proxy.result;

import dev.sideduck.protocol.mysql.Wire;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Some rows of a result, ready to be written as the payloads of packets.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_binary_resultset.html">Binary protocol result sets</a>
 */
public final class RowPayloads {
    /** The first two bits of a binary row's NULL bitmap are unused. */
    private static final int BITMAP_OFFSET = 2;

    private final CellWriter[] columns;
    private final int size;
    private final Bytes bytes = new Bytes();

    private RowPayloads(CellWriter[] columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    public static RowPayloads of(List<OutputColumn> columns, VectorSchemaRoot vectors, DisplaySettings format) {
        CellWriter[] writers = new CellWriter[columns.size()];
        for (int i = 0; i < writers.length; i++) {
            var type = columns.get(i).type();
            writers[i] = CellWriter.of(type, vectors.getVector(i), format.zone(), format.charsetOf(type));
        }
        return new RowPayloads(writers, vectors.getRowCount());
    }

    /** The values are integers, doubles and text. */
    public static RowPayloads of(List<OutputColumn> columns, List<List<Value>> rows, DisplaySettings format) {
        CellWriter[] writers = new CellWriter[columns.size()];
        for (int i = 0; i < writers.length; i++) {
            int column = i;
            writers[i] = new ValueCells(
                    row -> rows.get(row).get(column),
                    columns.get(i).type(),
                    format.charsetOf(columns.get(i).type()));
        }
        return new RowPayloads(writers, rows.size());
    }

    public int size() {
        return size;
    }

    public CellWriter column(int index) {
        return columns[index];
    }

    public void write(int row, boolean binary, ByteBuf out) {
        if (binary) {
            writeBinary(row, out);
        } else {
            writeText(row, out);
        }
    }

    private void writeText(int row, ByteBuf out) {
        for (CellWriter column : columns) {
            if (column.isNull(row)) {
                bytes.add(Wire.NULL_VALUE);
            } else {
                column.sizedText(row, bytes);
            }
        }
        bytes.moveTo(out);
    }

    private void writeBinary(int row, ByteBuf out) {
        bytes.insert(0, 1 + (columns.length + BITMAP_OFFSET + 7) / 8, 0);
        for (int i = 0; i < columns.length; i++) {
            if (columns[i].isNull(row)) {
                int bit = i + BITMAP_OFFSET;
                bytes.set(1 + bit / 8, bytes.get(1 + bit / 8) | 1 << (bit % 8));
            } else {
                columns[i].binary(row, bytes);
            }
        }
        bytes.moveTo(out);
    }
}
