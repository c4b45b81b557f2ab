package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.ColumnType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Writes the cells of one column of one batch as MySQL would. For one thread at a time. */
public abstract class CellWriter {
    /** Null if no cell is. */
    private final @Nullable IntPredicate nulls;

    private @Nullable Bytes scratch;

    CellWriter(@Nullable IntPredicate nulls) {
        this.nulls = nulls;
    }

    CellWriter(FieldVector vector) {
        this(vector.getNullCount() == 0 ? null : vector::isNull);
    }

    /** A writer whose text is UTF-8. The vector holds the type's stored form; a null type is MySQL's NULL type. */
    public static CellWriter of(@Nullable ColumnType type, FieldVector vector, ZoneId zone) {
        return of(type, vector, zone, ClientCharset.UTF8MB4);
    }

    static CellWriter of(@Nullable ColumnType type, FieldVector vector, ZoneId zone, ClientCharset charset) {
        if (type == null || vector instanceof NullVector) {
            return ValueCells.nulls();
        } else if (type instanceof ColumnType.Int integer) {
            return new IntegerCells(vector, integer);
        } else if (type instanceof ColumnType.Year) {
            return new IntegerCells(vector, new ColumnType.Int(2, true, true, 4));
        } else if (type instanceof ColumnType.Bit bit) {
            return new BitCells(vector, bit.bits());
        } else if (type instanceof ColumnType.Floating floating) {
            return new FloatingCells(vector, floating);
        } else if (type instanceof ColumnType.Decimal decimal) {
            return vector instanceof VarCharVector
                    ? new StringCells(vector, ClientCharset.UTF8MB4)
                    : new DecimalCells(vector, decimal);
        } else if (type instanceof ColumnType.Date) {
            return new DateTimeCells(vector, false, 0, ZoneOffset.UTC);
        } else if (type instanceof ColumnType.DateTime dateTime) {
            return new DateTimeCells(vector, true, dateTime.fractionDigits(), ZoneOffset.UTC);
        } else if (type instanceof ColumnType.Timestamp timestamp) {
            return new DateTimeCells(vector, true, timestamp.fractionDigits(), zone);
        } else if (type instanceof ColumnType.Time time) {
            return new TimeCells(vector, time.fractionDigits());
        } else if (type instanceof ColumnType.Geometry) {
            return new GeometryCells(vector);
        } else if (type instanceof ColumnType.Vector) {
            return new VectorCells(vector);
        }
        return new StringCells(vector, type instanceof ColumnType.Binary ? ClientCharset.UTF8MB4 : charset);
    }

    /** Each read of an ArrowBuf checks its reference count, which costs more than the read. */
    static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(ByteOrder.LITTLE_ENDIAN);
    }

    public final boolean isNull(int row) {
        return nulls != null && nulls.test(row);
    }

    /** Writes a cell that is not NULL as in a text result, without a length. BIT, geometry and vectors are bytes. */
    public final void writeText(int row, ByteBuf out) {
        Bytes bytes = scratch;
        if (bytes == null) {
            bytes = scratch = new Bytes();
        }
        text(row, bytes);
        bytes.moveTo(out);
    }

    /** Like {@link #writeText}. */
    public final byte[] toBytes(int row) {
        ByteBuf out = Unpooled.buffer();
        writeText(row, out);
        return ByteBufUtil.getBytes(out);
    }

    abstract void text(int row, Bytes out);

    /** Writes the cell as in the result of a prepared statement. */
    void binary(int row, Bytes out) {
        sizedText(row, out);
    }

    final void sizedText(int row, Bytes out) {
        int start = out.openLength();
        text(row, out);
        out.closeLength(start);
    }
}
