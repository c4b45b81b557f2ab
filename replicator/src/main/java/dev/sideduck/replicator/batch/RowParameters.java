package dev.sideduck.replicator.batch;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.types.ColumnBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows as the parameters of a prepared statement. Setting up an Arrow stream costs as much as running such a
 * statement four times, which is most of the work when changes trickle in.
 */
public final class RowParameters {
    private static final int MOST_ROWS = 4;
    private static final LocalDateTime EPOCH = LocalDateTime.ofEpochSecond(0, 0, ZoneOffset.UTC);

    private final RowBatch batch;

    public RowParameters(RowBatch batch) {
        this.batch = batch;
    }

    /** Whether this is the quicker way for the batch. */
    public boolean suit() {
        return batch.rows() <= MOST_ROWS
                && batch.fields().stream().noneMatch(field -> field.getType() instanceof ArrowType.List);
    }

    /** The expression for one column's parameter in its stored type. */
    public String stored(int index) {
        Field field = batch.fields().get(index);
        String parameter =
                "($" + (index + 1) + (field.getType() instanceof ArrowType.Binary ? "::BLOB)" : "::VARCHAR)");
        return "CAST(" + batch.codec(index).toStored(parameter) + " AS "
                + batch.codec(index).duckType() + ")";
    }

    /** Text that DuckDB casts to the very value, or the bytes of a binary one. */
    public @Nullable Object[] of(int row) {
        @Nullable Object[] values = new Object[batch.fields().size()];
        for (int i = 0; i < values.length; i++) {
            ColumnBuffer column = batch.column(i);
            values[i] = column.isNull(row) ? null : value(batch.fields().get(i).getType(), column.value(row));
        }
        return values;
    }

    private static Object value(ArrowType type, ByteReader in) {
        int length = in.remaining();
        if (type instanceof ArrowType.Int integer) {
            return integer.getIsSigned()
                    ? Long.toString(in.signed(length))
                    : Long.toUnsignedString(in.unsigned(length));
        } else if (type instanceof ArrowType.FloatingPoint) {
            return Double.toString(
                    length == Float.BYTES ? Float.intBitsToFloat(in.i32()) : Double.longBitsToDouble(in.i64()));
        } else if (type instanceof ArrowType.Decimal decimal) {
            BigInteger low = new BigInteger(Long.toUnsignedString(in.i64()));
            return new BigDecimal(
                            BigInteger.valueOf(in.i64()).shiftLeft(Long.SIZE).add(low), decimal.getScale())
                    .toPlainString();
        } else if (type instanceof ArrowType.Date) {
            int day = in.i32();
            return day == -Integer.MAX_VALUE
                    ? "-infinity"
                    : LocalDate.ofEpochDay(day).toString();
        } else if (type instanceof ArrowType.Timestamp) {
            long micros = in.i64();
            return micros == -Long.MAX_VALUE
                    ? "-infinity"
                    : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(EPOCH.plus(micros, ChronoUnit.MICROS));
        } else if (type instanceof ArrowType.Duration) {
            return in.i64() + " microseconds";
        }
        return type instanceof ArrowType.Binary ? in.bytes(length) : in.utf8(length);
    }
}
