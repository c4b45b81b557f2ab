package dev.sideduck.proxy.result;

import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.FieldVector;

/** The spatial types, which travel as the SRID and then the well-known binary. */
final class GeometryCells extends CellWriter {
    private final StringCells shapes;
    private final IntToLongFunction srids;

    GeometryCells(FieldVector vector) {
        super(vector);
        this.shapes = new StringCells(vector.getChildrenFromFields().get(0), ClientCharset.UTF8MB4);
        this.srids = IntegerCells.reader(vector.getChildrenFromFields().get(1));
    }

    @Override
    void text(int row, Bytes out) {
        shapes.text(row, out.littleEndian(srids.applyAsLong(row), Integer.BYTES));
    }
}
