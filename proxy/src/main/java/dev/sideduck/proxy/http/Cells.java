package dev.sideduck.proxy.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.result.CellWriter;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.jspecify.annotations.Nullable;

/** One column of the current batch, as the UTF-8 text that JSON and CSV show. */
final class Cells {
    /** What the text means. */
    enum Kind {
        /** An integer or a decimal, all of whose digits count. */
        EXACT,
        FLOATING,
        BOOLEAN,
        /** A list or a structure, as JSON. */
        NESTED,
        /** Bytes, as Base64. */
        BINARY,
        TEXT
    }

    private final @Nullable ColumnType type;
    private final Kind kind;
    private final FieldVector vector;
    private final CellWriter writer;
    private final ByteBuf text;

    private Cells(QueryResult result, int column, ZoneId zone, ByteBuf text) {
        List<String> duckDbTypes = result.plan().duckDbTypes();
        this.type = result.columns().get(column).type();
        this.kind = kind(type, duckDbTypes.isEmpty() ? "" : duckDbTypes.get(column));
        this.vector = result.batch().getVector(column);
        this.writer = CellWriter.of(type, vector, zone);
        this.text = text;
    }

    /** Good for the current batch only. */
    static List<Cells> of(QueryResult result, ZoneId zone) {
        ByteBuf shared = Unpooled.buffer();
        List<Cells> columns = new ArrayList<>();
        for (int column = 0; column < result.columns().size(); column++) {
            columns.add(new Cells(result, column, zone, shared));
        }
        return columns;
    }

    private static Kind kind(@Nullable ColumnType type, String duckDbType) {
        if (duckDbType.equals("BOOLEAN")) {
            return Kind.BOOLEAN;
        } else if (type instanceof ColumnType.Int
                || type instanceof ColumnType.Decimal
                || type instanceof ColumnType.Year
                || type instanceof ColumnType.Bit
                || duckDbType.equals("BIGNUM")
                || duckDbType.equals("UHUGEINT")) {
            return Kind.EXACT;
        } else if (type instanceof ColumnType.Floating) {
            return Kind.FLOATING;
        } else if (type instanceof ColumnType.Binary || type instanceof ColumnType.Geometry) {
            return Kind.BINARY;
        }
        boolean converted = type instanceof ColumnType.Json && !duckDbType.isEmpty() && !duckDbType.equals("JSON");
        return converted || type instanceof ColumnType.Vector ? Kind.NESTED : Kind.TEXT;
    }

    Kind kind() {
        return kind;
    }

    boolean isNull(int row) {
        return writer.isNull(row);
    }

    boolean isFinite(int row) {
        return !(vector instanceof FloatingPointVector numbers) || Double.isFinite(numbers.getValueAsDouble(row));
    }

    /** A heap buffer that is good until the next call on any column. */
    ByteBuf text(int row) {
        text.clear();
        if (!isFinite(row)) {
            return ascii(Double.toString(((FloatingPointVector) vector).getValueAsDouble(row)));
        }
        writer.writeText(row, text);
        if (type instanceof ColumnType.Bit) {
            long bits = 0;
            while (text.isReadable()) {
                bits = bits << Byte.SIZE | text.readUnsignedByte();
            }
            return ascii(Long.toUnsignedString(bits));
        }
        if (type instanceof ColumnType.Vector) {
            StringJoiner floats = new StringJoiner(",", "[", "]");
            while (text.isReadable()) {
                floats.add(Float.toString(text.readFloatLE()));
            }
            return ascii(floats.toString());
        }
        return switch (kind) {
            case BOOLEAN -> ascii(text.getByte(0) == '0' ? "false" : "true");
            case BINARY -> Unpooled.wrappedBuffer(Base64.getEncoder().encode(ByteBufUtil.getBytes(text)));
            case EXACT, FLOATING -> withoutZeroFill();
            case NESTED, TEXT -> text;
        };
    }

    private ByteBuf ascii(String value) {
        text.clear().writeCharSequence(value, US_ASCII);
        return text;
    }

    private ByteBuf withoutZeroFill() {
        while (text.readableBytes() > 1
                && text.getByte(text.readerIndex()) == '0'
                && Character.isDigit(text.getByte(text.readerIndex() + 1))) {
            text.skipBytes(1);
        }
        return text;
    }
}
