package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** TIMESTAMP. The binlog has seconds since 1970, and snapshots are read in UTC. */
final class TimestampCodec extends Codec {
    private final int digits;
    private final CalendarValue value = new CalendarValue();

    TimestampCodec(int digits) {
        super("TIMESTAMPTZ", new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC"), Long.BYTES);
        this.digits = digits;
    }

    @Override
    public boolean accepts(CellFormat format) {
        return (format.type() == WireType.TIMESTAMP2 || format.type() == WireType.TIMESTAMP)
                && format.detail() == digits;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        long seconds = format.type() == WireType.TIMESTAMP2 ? in.bigEndian(4) : in.unsigned(4);
        long micros = seconds * CalendarValue.MICROS_PER_SECOND + CalendarValue.readFraction(in, digits);
        out.putInteger(micros == 0 ? CalendarValue.ZERO_TIMESTAMP : micros, Long.BYTES);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        value.readResult(in);
        out.putInteger(value.epochMicros(), Long.BYTES);
    }

    @Override
    public String constant(String text) {
        return super.constant(DateCodec.isZeroText(text) ? "-infinity" : text + "+00");
    }

    @Override
    public Optional<KeyLiteral> keyLiteral() {
        return Optional.of(in -> value.readLiteral(in, digits));
    }
}
