package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** FLOAT and DOUBLE, copied bit for bit. */
final class FloatCodec extends Codec {
    FloatCodec(int bytes) {
        super(
                bytes == Float.BYTES ? "FLOAT" : "DOUBLE",
                new ArrowType.FloatingPoint(
                        bytes == Float.BYTES ? FloatingPointPrecision.SINGLE : FloatingPointPrecision.DOUBLE),
                bytes);
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == (width() == Float.BYTES ? WireType.FLOAT : WireType.DOUBLE);
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        readSnapshot(in, out);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.putInteger(in.unsigned(width()), width());
    }
}
