package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** DATE and DATETIME, as DuckDB's own types or, for a column with impossible dates, as text. */
final class DateCodec extends Codec {
    /** The fraction digits of a DATE. */
    static final int NO_TIME = -1;

    private static final int ZERO_DATE = -Integer.MAX_VALUE;
    private static final long DATETIME2_BIAS = 0x8000000000L;

    private final String column;
    private final int digits;
    private final boolean asText;
    private final CalendarValue value = new CalendarValue();

    DateCodec(String column, int digits, boolean asText) {
        super(
                asText ? "VARCHAR" : digits == NO_TIME ? "DATE" : "TIMESTAMP",
                asText
                        ? ArrowType.Utf8.INSTANCE
                        : digits == NO_TIME
                                ? new ArrowType.Date(DateUnit.DAY)
                                : new ArrowType.Timestamp(TimeUnit.MICROSECOND, null),
                asText ? ColumnBuffer.VARIABLE : digits == NO_TIME ? Integer.BYTES : Long.BYTES);
        this.column = column;
        this.digits = digits;
        this.asText = asText;
    }

    static boolean isZeroText(String text) {
        return text.chars().noneMatch(character -> character >= '1' && character <= '9');
    }

    @Override
    public boolean accepts(CellFormat format) {
        return digits == NO_TIME
                ? format.type() == WireType.DATE
                : (format.type() == WireType.DATETIME2 || format.type() == WireType.DATETIME)
                        && format.detail() == digits;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        if (format.type() == WireType.DATETIME2) {
            value.setPacked(in.bigEndian(5) - DATETIME2_BIAS, CalendarValue.readFraction(in, digits));
        } else if (format.type() == WireType.DATE) {
            long packed = in.unsigned(3);
            value.set(packed >> 9, packed >> 5 & 15, packed & 31, 0);
        } else {
            long decimal = in.i64();
            long date = decimal / 1_000_000;
            value.set(date / 10_000, date / 100 % 100, date % 100, CalendarValue.microsOfDecimal(decimal % 1_000_000));
        }
        write(out);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        value.readResult(in);
        write(out);
    }

    private void write(ByteSink out) {
        if (asText) {
            value.write(digits, out);
        } else if (!value.isReal() && !value.isZero()) {
            throw new ImpossibleDateException(column);
        } else if (digits == NO_TIME) {
            out.putInteger(value.isZero() ? ZERO_DATE : value.epochDay(), Integer.BYTES);
        } else {
            out.putInteger(value.epochMicros(), Long.BYTES);
        }
    }

    @Override
    public String constant(String text) {
        if (asText) {
            return super.constant(text);
        }
        if (isZeroText(text)) {
            return super.constant("-infinity");
        }
        value.set(
                Integer.parseInt(text, 0, 4, 10),
                Integer.parseInt(text, 5, 7, 10),
                Integer.parseInt(text, 8, 10, 10),
                0);
        if (!value.isReal()) {
            throw new ImpossibleDateException(column);
        }
        return super.constant(text);
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return asText ? Optional.empty() : Optional.of(in -> value.readLiteral(in, digits));
    }
}
