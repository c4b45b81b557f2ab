package dev.sideduck.proxy.result;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** VECTOR, which travels as its floats. */
final class VectorCells extends CellWriter {
    private final ListVector lists;
    private final ArrowBuf floats;

    VectorCells(FieldVector vector) {
        super(vector);
        this.lists = (ListVector) vector;
        this.floats = lists.getDataVector().getDataBuffer();
    }

    @Override
    void text(int row, Bytes out) {
        int start = lists.getElementStartIndex(row);
        out.add(floats, (long) start * Float.BYTES, (lists.getElementEndIndex(row) - start) * Float.BYTES);
    }
}
