package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/** DECIMAL, in each of its stored forms. */
final class DecimalCells extends CellWriter {
    private static final int BIGNUM_HEADER_BYTES = 3;

    private final IntFunction<BigDecimal> values;

    /** The 128-bit unscaled values, if they have the column's scale. */
    private final @Nullable ByteBuffer unscaled;

    private final int scale;
    private final int zeroFill;

    DecimalCells(FieldVector vector, ColumnType.Decimal type) {
        super(vector);
        this.scale = type.scale();
        this.zeroFill = type.zerofill() ? ColumnDefinitions.displayWidth(type) : 0;
        this.values = reader(vector, scale);
        this.unscaled =
                vector instanceof DecimalVector plain && plain.getScale() == scale ? view(plain.getDataBuffer()) : null;
    }

    private static IntFunction<BigDecimal> reader(FieldVector vector, int scale) {
        if (vector instanceof DecimalVector plain) {
            return plain::getObject;
        } else if (vector instanceof VarBinaryVector whole) {
            return row -> new BigDecimal(bignum(whole.get(row)));
        } else if (vector instanceof StructVector wide) {
            VarBinaryVector digits = (VarBinaryVector) wide.getChildByOrdinal(0);
            return row -> new BigDecimal(bignum(digits.get(row)), scale);
        }
        var integers = IntegerCells.reader(vector);
        return row -> BigDecimal.valueOf(integers.applyAsLong(row));
    }

    /** DuckDB's BIGNUM: a header whose top bit means positive, then the magnitude; all inverted if negative. */
    private static BigInteger bignum(byte[] bytes) {
        boolean negative = bytes[0] >= 0;
        for (int i = 0; negative && i < bytes.length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return new BigInteger(negative ? -1 : 1, bytes, BIGNUM_HEADER_BYTES, bytes.length - BIGNUM_HEADER_BYTES);
    }

    @Override
    void text(int row, Bytes out) {
        int start = out.size();
        if (!writeIfSmall(row, out)) {
            out.ascii(values.apply(row).setScale(scale, RoundingMode.HALF_UP).toPlainString());
        }
        out.zeroFill(start, zeroFill);
    }

    private boolean writeIfSmall(int row, Bytes out) {
        if (unscaled == null) {
            return false;
        }
        int at = row * DecimalVector.TYPE_WIDTH;
        long low = unscaled.getLong(at);
        if (unscaled.getLong(at + Long.BYTES) != low >> 63 || low == Long.MIN_VALUE) {
            return false;
        }
        if (low < 0) {
            out.add('-');
        }
        out.decimal(Math.abs(low), scale);
        return true;
    }
}
