package dev.sideduck.replicator.types;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** BINARY, VARBINARY and BLOB. The binlog drops the trailing zero bytes of a BINARY(n). */
final class BinaryCodec extends Codec {
    private final int paddedLength;

    BinaryCodec(int paddedLength) {
        super("BLOB", ArrowType.Binary.INSTANCE, ColumnBuffer.VARIABLE);
        this.paddedLength = paddedLength;
    }

    static String fromHex(String hex) {
        return "from_hex(" + DuckSql.string(hex) + ")";
    }

    @Override
    public boolean accepts(CellFormat format) {
        return StringDecoding.accepts(format);
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        if (StringDecoding.isCompressed(format)) {
            ByteReader value = StringDecoding.decompress(in, format);
            out.put(value, value.remaining());
            return;
        }
        int length = format.length(in);
        out.put(in, length);
        if (length < paddedLength) {
            out.putZeros(paddedLength - length);
        }
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.put(in, in.packedLength());
    }

    @Override
    public String constant(String hex) {
        return fromHex(hex);
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return Optional.of(in -> "_binary " + StringDecoding.hexLiteral(in));
    }
}
