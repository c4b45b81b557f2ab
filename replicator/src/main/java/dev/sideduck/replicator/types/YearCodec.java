package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** YEAR, which the binlog counts from 1900, with 0 for the zero year. */
final class YearCodec extends Codec {
    YearCodec() {
        super("SMALLINT", new ArrowType.Int(Short.SIZE, true), Short.BYTES);
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == WireType.YEAR;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        int since1900 = in.u8();
        out.putInteger(since1900 == 0 ? 0 : 1900 + since1900, Short.BYTES);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.putInteger(in.u16(), Short.BYTES);
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return Optional.of(in -> Integer.toString(in.u16()));
    }
}
