package dev.sideduck.replicator.types;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** DECIMAL of up to 38 digits, as a 128-bit integer. */
final class DecimalCodec extends Codec {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(PackedDecimal.GROUP_DIGITS + 1)
            .toArray();

    private final ColumnType.Decimal type;
    private final PackedDecimal packed;
    private long high;
    private long low;

    DecimalCodec(ColumnType.Decimal type) {
        super(
                "DECIMAL(" + type.precision() + "," + type.scale() + ")",
                new ArrowType.Decimal(type.precision(), type.scale(), 128),
                16);
        this.type = type;
        this.packed = new PackedDecimal(type.precision(), type.scale());
    }

    static boolean matches(ColumnType.Decimal type, CellFormat format) {
        return format.type() == WireType.DECIMAL && format.detail() == (type.precision() << 8 | type.scale());
    }

    @Override
    public boolean accepts(CellFormat format) {
        return matches(type, format);
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        boolean negative = packed.read(in);
        high = 0;
        low = 0;
        for (int i = 0; i < packed.groups(); i++) {
            append(packed.value(i), packed.digits(i));
        }
        write(negative, out);
    }

    // The server prints every digit of the scale, so dropping the point leaves the unscaled value.
    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        byte[] text = in.array();
        int start = in.skip(in.packedLength());
        high = 0;
        low = 0;
        int group = 0;
        int digits = 0;
        for (int i = start; i < in.position(); i++) {
            if (text[i] >= '0') {
                group = group * 10 + text[i] - '0';
                if (++digits == PackedDecimal.GROUP_DIGITS) {
                    append(group, digits);
                    group = 0;
                    digits = 0;
                }
            }
        }
        append(group, digits);
        write(text[start] == '-', out);
    }

    private void append(int group, int digits) {
        long factor = POWERS_OF_TEN[digits];
        long shifted = low * factor;
        high = high * factor + Math.multiplyHigh(low, factor) + (low < 0 ? factor : 0);
        low = shifted + group;
        if (Long.compareUnsigned(low, shifted) < 0) {
            high++;
        }
    }

    private void write(boolean negative, ByteSink out) {
        out.putInteger(negative ? -low : low, Long.BYTES);
        out.putInteger(negative ? ~high + (low == 0 ? 1 : 0) : high, Long.BYTES);
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return Optional.of(in -> in.utf8(in.packedLength()));
    }
}
