package dev.sideduck.proxy.result;

import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.FieldVector;

/** BIT, which travels as its bytes, the highest first. */
final class BitCells extends CellWriter {
    private final IntToLongFunction values;
    private final int bytes;

    BitCells(FieldVector vector, int bits) {
        super(vector);
        this.values = IntegerCells.reader(vector);
        this.bytes = (bits + 7) / 8;
    }

    @Override
    void text(int row, Bytes out) {
        out.littleEndian(Long.reverseBytes(values.applyAsLong(row)) >>> (Long.SIZE - 8 * bytes), bytes);
    }
}
