package dev.sideduck.proxy.result;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;

/** Text, binary strings, ENUM, SET and JSON. */
final class StringCells extends CellWriter {
    private final ByteBuffer offsets;
    private final ByteBuffer data;
    private final ClientCharset charset;

    StringCells(FieldVector vector, ClientCharset charset) {
        super(vector);
        this.offsets = view(((BaseVariableWidthVector) vector).getOffsetBuffer());
        this.data = view(vector.getDataBuffer());
        this.charset = charset;
    }

    @Override
    void text(int row, Bytes out) {
        int start = out.size();
        int from = offsets.getInt(row * Integer.BYTES);
        out.add(data, from, offsets.getInt((row + 1) * Integer.BYTES) - from);
        if (charset != ClientCharset.UTF8MB4 && !out.isAscii(start)) {
            out.add(charset.encode(new String(out.cut(start), StandardCharsets.UTF_8)));
        }
    }
}
