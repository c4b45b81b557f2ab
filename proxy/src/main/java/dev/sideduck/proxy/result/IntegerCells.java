package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.ColumnType;
import java.nio.ByteBuffer;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** TINYINT to BIGINT, and YEAR. */
final class IntegerCells extends CellWriter {
    private final IntToLongFunction values;
    private final boolean unsigned;
    private final int zeroFill;
    private final int wireBytes;

    IntegerCells(FieldVector vector, ColumnType.Int type) {
        super(vector);
        this.values = reader(vector);
        this.unsigned = type.unsigned();
        this.zeroFill = type.zerofill() ? ColumnDefinitions.displayWidth(type) : 0;
        this.wireBytes = type.bytes() == 3 ? 4 : type.bytes();
    }

    /** Reads any of DuckDB's integers; an unsigned one of 64 bits keeps its bits. */
    static IntToLongFunction reader(FieldVector vector) {
        if (vector instanceof BitVector booleans) {
            return booleans::get;
        }
        ByteBuffer data = view(vector.getDataBuffer());
        if (vector instanceof DecimalVector huge && huge.getScale() == 0) {
            return row -> data.getLong(row * DecimalVector.TYPE_WIDTH);
        }
        ArrowType.Int type = (ArrowType.Int) vector.getField().getType();
        long mask = type.getIsSigned() ? -1 : -1L >>> (Long.SIZE - type.getBitWidth());
        return switch (type.getBitWidth()) {
            case Byte.SIZE -> row -> data.get(row) & mask;
            case Short.SIZE -> row -> data.getShort(2 * row) & mask;
            case Integer.SIZE -> row -> data.getInt(4 * row) & mask;
            default -> row -> data.getLong(8 * row);
        };
    }

    @Override
    void text(int row, Bytes out) {
        int start = out.size();
        long value = values.applyAsLong(row);
        if (value < 0 && unsigned) {
            out.number(Long.divideUnsigned(value, 10)).number(Long.remainderUnsigned(value, 10));
        } else {
            out.number(value);
        }
        out.zeroFill(start, zeroFill);
    }

    @Override
    void binary(int row, Bytes out) {
        out.littleEndian(values.applyAsLong(row), wireBytes);
    }
}
