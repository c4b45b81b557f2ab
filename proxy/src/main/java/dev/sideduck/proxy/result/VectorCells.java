package dev.sideduck.proxy.result;

import java.nio.ByteBuffer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** VECTOR, which travels as its floats. */
final class VectorCells extends CellWriter {
    private final ListVector lists;
    private final ByteBuffer floats;

    VectorCells(FieldVector vector) {
        super(vector);
        this.lists = (ListVector) vector;
        this.floats = view(lists.getDataVector().getDataBuffer());
    }

    @Override
    void text(int row, Bytes out) {
        int start = lists.getElementStartIndex(row);
        out.add(floats, start * Float.BYTES, (lists.getElementEndIndex(row) - start) * Float.BYTES);
    }
}
