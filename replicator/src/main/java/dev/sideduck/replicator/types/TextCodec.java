package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** CHAR, VARCHAR and TEXT. The server converts a snapshot to UTF-8; the binlog has the column's own character set. */
final class TextCodec extends Codec {
    // In the others, two different keys can turn into the same UTF-8.
    private static final Set<String> ROUND_TRIP = Set.of("utf8mb4", "utf8mb3", "latin1", "ascii");

    private final String charset;
    private final Charsets.Transcoder transcoder;

    TextCodec(String charset, Charsets charsets) {
        super("VARCHAR", ArrowType.Utf8.INSTANCE, ColumnBuffer.VARIABLE);
        this.charset = charset;
        this.transcoder = charsets.transcoder(charset);
    }

    @Override
    public boolean accepts(CellFormat format) {
        return StringDecoding.accepts(format);
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        if (StringDecoding.isCompressed(format)) {
            ByteReader value = StringDecoding.decompress(in, format);
            transcoder.toUtf8(value, value.remaining(), out);
        } else {
            transcoder.toUtf8(in, format.length(in), out);
        }
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.put(in, in.packedLength());
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return ROUND_TRIP.contains(charset)
                ? Optional.of(in -> "_utf8mb4 " + StringDecoding.hexLiteral(in))
                : Optional.empty();
    }
}
