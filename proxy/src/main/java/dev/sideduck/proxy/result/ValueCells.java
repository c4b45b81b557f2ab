package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A column of values made in Java. Its type is INT, BIGINT, DOUBLE or text. */
final class ValueCells extends CellWriter {
    /** The only doubles here are system variables, which MySQL shows like this. */
    private static final int VARIABLE_DECIMALS = 6;

    private final IntFunction<Value> values;
    private final int integerBytes;
    private final ClientCharset charset;

    ValueCells(IntFunction<Value> values, @Nullable ColumnType type, ClientCharset charset) {
        super(row -> values.apply(row) instanceof Value.Null);
        this.integerBytes = type instanceof ColumnType.Int integer ? integer.bytes() : Long.BYTES;
        this.values = values;
        this.charset = charset;
    }

    static CellWriter nulls() {
        return new ValueCells(row -> Value.NULL, null, ClientCharset.UTF8MB4);
    }

    @Override
    void text(int row, Bytes out) {
        Value value = values.apply(row);
        if (value instanceof Value.Int integer) {
            out.ascii(integer.value().toString());
        } else if (value instanceof Value.Real real) {
            out.fixed(real.value(), VARIABLE_DECIMALS);

        } else {
            out.add(charset.encode(((Value.Text) value).value()));
        }
    }

    @Override
    void binary(int row, Bytes out) {
        Value value = values.apply(row);
        if (value instanceof Value.Int integer) {
            out.littleEndian(integer.value().longValue(), integerBytes);
        } else if (value instanceof Value.Real real) {
            out.littleEndian(Double.doubleToRawLongBits(real.value()), Double.BYTES);
        } else {
            sizedText(row, out);
        }
    }
}
