package dev.sideduck.proxy.result;

import dev.sideduck.mysql.text.DateFields;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;

/** TIME, from an INTERVAL. */
final class TimeCells extends CellWriter {
    private final ArrowBuf data;
    private final int fractionDigits;

    TimeCells(FieldVector vector, int fractionDigits) {
        super(vector);
        this.data = ((IntervalMonthDayNanoVector) vector).getDataBuffer();
        this.fractionDigits = fractionDigits;
    }

    @Override
    void text(int row, Bytes out) {
        long micros = micros(row);
        if (micros < 0) {
            out.add('-');
        }
        Clock.text(Math.abs(micros), fractionDigits, out);
    }

    @Override
    void binary(int row, Bytes out) {
        int start = out.openLength();
        long micros = micros(row);
        if (micros != 0) {
            long length = Math.abs(micros);
            out.add(micros < 0 ? 1 : 0).littleEndian(length / DateFields.MICROS_PER_DAY, Integer.BYTES);
            Clock.binary(length % DateFields.MICROS_PER_DAY, out);
        }
        out.closeLength(start);
    }

    private long micros(int row) {
        return IntervalMonthDayNanoVector.getDays(data, row) * DateFields.MICROS_PER_DAY
                + IntervalMonthDayNanoVector.getNanoseconds(data, row) / 1000;
    }
}
