package dev.sideduck.proxy.result;

import dev.sideduck.proxy.sql.Value;
import java.util.function.IntFunction;

/** A column of values made in Java. Its type is BIGINT, DOUBLE or text. */
final class ValueCells extends CellWriter {
    /** The only doubles here are system variables, which MySQL shows like this. */
    private static final int VARIABLE_DECIMALS = 6;

    private final IntFunction<Value> values;
    private final ClientCharset charset;

    ValueCells(IntFunction<Value> values, ClientCharset charset) {
        super(row -> values.apply(row) instanceof Value.Null);
        this.values = values;
        this.charset = charset;
    }

    static CellWriter nulls() {
        return new ValueCells(row -> Value.NULL, ClientCharset.UTF8MB4);
    }

    @Override
    void text(int row, Bytes out) {
        Value value = values.apply(row);
        if (value instanceof Value.Int integer) {
            out.ascii(integer.value().toString());
        } else if (value instanceof Value.Real real) {
            FloatingText.fixed(real.value(), VARIABLE_DECIMALS, out);

        } else {
            out.add(charset.encode(((Value.Text) value).value()));
        }
    }

    @Override
    void binary(int row, Bytes out) {
        Value value = values.apply(row);
        if (value instanceof Value.Int integer) {
            out.littleEndian(integer.value().longValue(), Long.BYTES);
        } else if (value instanceof Value.Real real) {
            out.littleEndian(Double.doubleToRawLongBits(real.value()), Double.BYTES);
        } else {
            sizedText(row, out);
        }
    }
}
