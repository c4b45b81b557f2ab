package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.math.BigDecimal;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** TIME, which is a signed duration of up to 839 hours. */
final class TimeCodec extends Codec {
    private final int digits;

    TimeCodec(int digits) {
        super("INTERVAL", new ArrowType.Duration(TimeUnit.MICROSECOND), Long.BYTES);
        this.digits = digits;
    }

    @Override
    public boolean accepts(CellFormat format) {
        return (format.type() == WireType.TIME2 || format.type() == WireType.TIME) && format.detail() == digits;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        out.putInteger(
                format.type() == WireType.TIME ? CalendarValue.microsOfDecimal(in.signed(3)) : readTime2(in, format),
                Long.BYTES);
    }

    // The whole cell, fraction included, is one big-endian number offset by half its range.
    private static long readTime2(ByteReader in, CellFormat format) {
        int length = format.fixedLength();
        int fractionBits = Byte.SIZE * (length - 3);
        long signed = in.bigEndian(length) - (1L << (Byte.SIZE * length - 1));
        long magnitude = Math.abs(signed);
        long fraction = (magnitude & ((1L << fractionBits) - 1)) * (length == 4 ? 10_000 : length == 5 ? 100 : 1);
        return Long.signum(signed) * CalendarValue.microsOfPacked(magnitude >> fractionBits, fraction);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        int length = in.u8();
        long micros = 0;
        if (length > 0) {
            int sign = in.u8() == 0 ? 1 : -1;
            micros =
                    sign * CalendarValue.micros(24L * in.i32() + in.u8(), in.u8(), in.u8(), length == 8 ? 0 : in.i32());
        }
        out.putInteger(micros, Long.BYTES);
    }

    @Override
    public String constant(String text) {
        String[] parts = text.replace("-", "").split(":", -1);
        long seconds = new BigDecimal(parts[2])
                .movePointRight(CalendarValue.MAX_DIGITS)
                .longValueExact();
        long micros = CalendarValue.micros(Long.parseLong(parts[0]), Long.parseLong(parts[1]), 0, seconds);
        return "to_microseconds(" + (text.startsWith("-") ? -micros : micros) + ")";
    }
}
