package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** BIT(n), which is big-endian on both paths. */
final class BitCodec extends Codec {
    private final int bits;

    BitCodec(int bits) {
        this(bits, IntegerCodec.widthFor((bits + 7) / 8));
    }

    private BitCodec(int bits, int width) {
        super(IntegerCodec.duckType(width, true), new ArrowType.Int(Byte.SIZE * width, false), width);
        this.bits = bits;
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == WireType.BIT && format.detail() == bits;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        out.putInteger(in.bigEndian(format.fixedLength()), width());
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.putInteger(in.bigEndian(in.packedLength()), width());
    }
}
