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
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.duckdb.user.DuckDBUserArray;
import org.jspecify.annotations.Nullable;

/**
 * A batch as the parameters of a prepared statement: for each column a text, or a list of texts. Setting up an Arrow
 * stream takes milliseconds, which is most of the work when changes trickle in.
 */
public final class RowParameters {
    private static final int MOST_CELLS = 2000;
    private static final int MOST_BYTES = 64 << 10;
    private static final LocalDateTime EPOCH = LocalDateTime.ofEpochSecond(0, 0, ZoneOffset.UTC);

    private final RowBatch batch;
    private final int columns;

    public RowParameters(RowBatch batch) {
        this(batch, batch.columns());
    }

    /** Only its first columns. */
    public RowParameters(RowBatch batch, int columns) {
        this.columns = columns;
        this.batch = batch;
    }

    /** Whether this is the quicker way for the batch. */
    public boolean suit() {
        return (long) batch.rows() * columns <= MOST_CELLS
                && batch.bytes() <= MOST_BYTES
                && batch.fields().stream().noneMatch(field -> field.getType() instanceof ArrowType.List);
    }

    /** The relation that {@link #stored} reads, after the keyword that brings it in; nothing for a single row. */
    public String relation(String keyword) {
        return batch.rows() == 1
                ? ""
                : IntStream.range(0, columns)
                        .mapToObj(i -> "unnest($" + (i + 1) + "::VARCHAR[]) AS c" + i)
                        .collect(Collectors.joining(", ", " " + keyword + " (SELECT ", ") b"));
    }

    /** The expression for one column's values in their stored type. */
    public String stored(int index) {
        String text = batch.rows() == 1 ? "($" + (index + 1) + "::VARCHAR)" : "b.c" + index;
        String value =
                batch.fields().get(index).getType() instanceof ArrowType.Binary ? "from_hex(" + text + ")" : text;
        return "CAST(" + batch.codec(index).toStored(value) + " AS "
                + batch.codec(index).duckType() + ")";
    }

    public @Nullable Object[] values() {
        @Nullable Object[] values = new Object[columns];
        for (int i = 0; i < values.length; i++) {
            ColumnBuffer column = batch.column(i);
            @Nullable Object[] texts = new Object[batch.rows()];
            for (int row = 0; row < texts.length; row++) {
                texts[row] =
                        column.isNull(row) ? null : text(batch.fields().get(i).getType(), column.value(row));
            }
            values[i] = texts.length == 1 ? texts[0] : new DuckDBUserArray("VARCHAR", texts);
        }
        return values;
    }

    /** Text that DuckDB casts to the very value; hexadecimal for a binary one. */
    private static String text(ArrowType type, ByteReader in) {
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
        return type instanceof ArrowType.Binary ? HexFormat.of().formatHex(in.bytes(length)) : in.utf8(length);
    }
}
