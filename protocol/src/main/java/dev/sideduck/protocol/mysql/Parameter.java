package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One value bound to a prepared statement.
 *
 * @param bytes as in the binary protocol, without a length in front; null for NULL
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_binary_resultset.html">Binary protocol values</a>
 */
@SuppressWarnings("ArrayRecordComponent")
public record Parameter(FieldType type, boolean unsigned, byte @Nullable [] bytes) {
    static final int UNSIGNED = 0x8000;
    private static final int MAX_DECIMAL_CHARACTERS = 400;

    /** A DATE, TIME or DATETIME as MySQL writes it, since {@code java.time} cannot hold them all. */
    public record Temporal(FieldType type, String text) {}

    static Parameter read(ByteBuf in, FieldType type, boolean unsigned) {
        int size = fixedSize(type);
        return new Parameter(type, unsigned, size > 0 ? Wire.readBytes(in, size) : Wire.readSized(in));
    }

    /** Writes the parameters' part of a COM_STMT_EXECUTE; {@code named} if query attributes were agreed on. */
    public static void writeAll(ByteBuf out, List<Parameter> parameters, boolean named) {
        if (parameters.isEmpty()) {
            return;
        }
        if (named) {
            Wire.writeLength(out, parameters.size());
        }
        byte[] nulls = new byte[(parameters.size() + 7) / 8];
        for (int i = 0; i < parameters.size(); i++) {
            nulls[i / 8] |= (byte) (parameters.get(i).bytes == null ? 1 << (i % 8) : 0);
        }
        out.writeBytes(nulls).writeBoolean(true);
        for (Parameter parameter : parameters) {
            out.writeShortLE(parameter.type.code() | (parameter.unsigned ? UNSIGNED : 0));
            out.writeZero(named ? 1 : 0);
        }
        for (Parameter parameter : parameters) {
            if (parameter.bytes != null && fixedSize(parameter.type) > 0) {
                out.writeBytes(parameter.bytes);
            } else if (parameter.bytes != null) {
                Wire.writeSized(out, parameter.bytes);
            }
        }
    }

    static boolean isString(FieldType type) {
        return type == FieldType.VARCHAR || type.code() >= FieldType.TINY_BLOB.code();
    }

    private static int fixedSize(FieldType type) {
        return switch (type) {
            case TINY -> 1;
            case SHORT, YEAR -> 2;
            case LONG, INT24, FLOAT -> 4;
            case LONGLONG, DOUBLE -> 8;
            default -> 0;
        };
    }

    /** Null, a Long, BigInteger, BigDecimal, Double, {@link Temporal} or byte[], or what {@code text} makes of text. */
    public @Nullable Object value(Function<byte[], Object> text) {
        if (bytes == null) {
            return null;
        }
        ByteBuf in = Unpooled.wrappedBuffer(bytes);
        return switch (type) {
            case TINY -> (long) (unsigned ? in.readUnsignedByte() : in.readByte());
            case SHORT, YEAR -> (long) (unsigned ? in.readUnsignedShortLE() : in.readShortLE());
            case LONG, INT24 -> unsigned ? in.readUnsignedIntLE() : (long) in.readIntLE();
            case LONGLONG -> integer(in.readLongLE());
            case FLOAT -> (double) in.readFloatLE();
            case DOUBLE -> in.readDoubleLE();
            case DECIMAL, NEWDECIMAL -> decimal(bytes);
            case DATE, DATETIME, TIMESTAMP -> dateTime(Unpooled.wrappedBuffer(Arrays.copyOf(bytes, 11)));
            case TIME -> time(Unpooled.wrappedBuffer(Arrays.copyOf(bytes, 12)));
            case TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB, BIT, GEOMETRY, VECTOR -> bytes;
            case NULL, VARCHAR, VAR_STRING, STRING, ENUM, SET, JSON -> text.apply(bytes);
        };
    }

    private Object integer(long bits) {
        return unsigned && bits < 0 ? new BigInteger(Long.toUnsignedString(bits)) : (Object) bits;
    }

    private static BigDecimal decimal(byte[] digits) {
        try {
            BigDecimal value = digits.length > MAX_DECIMAL_CHARACTERS
                    ? null
                    : new BigDecimal(new String(digits, StandardCharsets.US_ASCII));
            if (value == null || Math.abs((long) value.scale()) > MAX_DECIMAL_CHARACTERS) {
                throw new IllegalArgumentException("a DECIMAL parameter has too many digits");
            }
            return value;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("a DECIMAL parameter is not a number", e);
        }
    }

    private Temporal dateTime(ByteBuf in) {
        String date = pad(in.readUnsignedShortLE(), 4) + "-" + pad(in.readUnsignedByte(), 2) + "-"
                + pad(in.readUnsignedByte(), 2);
        return type == FieldType.DATE
                ? new Temporal(type, date)
                : new Temporal(FieldType.DATETIME, date + " " + clock(0, in));
    }

    private Temporal time(ByteBuf in) {
        String sign = in.readBoolean() ? "-" : "";
        return new Temporal(type, sign + clock(in.readUnsignedIntLE(), in));
    }

    private static String clock(long days, ByteBuf in) {
        String whole = pad(days * 24 + in.readUnsignedByte(), 2) + ":" + pad(in.readUnsignedByte(), 2) + ":"
                + pad(in.readUnsignedByte(), 2);
        long micros = in.readUnsignedIntLE();
        return micros == 0 ? whole : whole + "." + pad(micros, 6);
    }

    private static String pad(long value, int width) {
        String digits = Long.toString(value);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
