package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** TINYINT to BIGINT. */
final class IntegerCodec extends Codec {
    private final int bytes;
    private final boolean unsigned;

    IntegerCodec(int bytes, boolean unsigned) {
        super(
                duckType(widthFor(bytes), unsigned),
                new ArrowType.Int(Byte.SIZE * widthFor(bytes), !unsigned),
                widthFor(bytes));
        this.bytes = bytes;
        this.unsigned = unsigned;
    }

    /** The size of the smallest machine integer with this many bytes. */
    static int widthFor(int bytes) {
        return Integer.highestOneBit(2 * bytes - 1);
    }

    static String duckType(int width, boolean unsigned) {
        return (unsigned ? "U" : "")
                + switch (width) {
                    case 1 -> "TINYINT";
                    case 2 -> "SMALLINT";
                    case 4 -> "INTEGER";
                    default -> "BIGINT";
                };
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type()
                == switch (bytes) {
                    case 1 -> WireType.TINY;
                    case 2 -> WireType.SHORT;
                    case 3 -> WireType.INT24;
                    case 4 -> WireType.LONG;
                    default -> WireType.LONGLONG;
                };
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        out.putInteger(unsigned ? in.unsigned(bytes) : in.signed(bytes), width());
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.putInteger(in.unsigned(width()), width());
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return Optional.of(
                in -> unsigned ? Long.toUnsignedString(in.unsigned(width())) : Long.toString(in.signed(width())));
    }
}
