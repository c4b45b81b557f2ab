package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.ColumnType;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;

/** FLOAT and DOUBLE. */
final class FloatingCells extends CellWriter {
    private final FloatingPointVector values;
    private final boolean single;
    private final int decimals;
    private final int zeroFill;

    FloatingCells(FieldVector vector, ColumnType.Floating type) {
        super(vector);
        this.values = (FloatingPointVector) vector;
        this.single = type.bytes() == Float.BYTES;
        this.decimals = type.scale();
        this.zeroFill = type.zerofill() ? ColumnDefinitions.displayWidth(type) : 0;
    }

    @Override
    void text(int row, Bytes out) {
        int start = out.size();
        double value = values.getValueAsDouble(row);
        if (decimals != ColumnType.UNSPECIFIED) {
            out.fixed(value, decimals);
        } else if (single) {
            out.sixDigits((float) value);
        } else {
            out.shortest(value);
        }
        out.zeroFill(start, zeroFill);
    }

    @Override
    void binary(int row, Bytes out) {
        double value = values.getValueAsDouble(row);
        if (single) {
            out.littleEndian(Float.floatToRawIntBits((float) value), Float.BYTES);
        } else {
            out.littleEndian(Double.doubleToRawLongBits(value), Double.BYTES);
        }
    }
}
