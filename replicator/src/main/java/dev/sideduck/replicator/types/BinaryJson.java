package dev.sideduck.replicator.types;

import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.text.DoubleText;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;

/** Prints MySQL's binary JSON as the server does. Values are found by their offsets, as in-place updates leave gaps. */
final class BinaryJson {
    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private static final String[] LITERALS = {"null", "true", "false"};
    private static final String SHORT_ESCAPES = "\b\f\n\r\t\"\\";
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private final ByteReader in;
    private final boolean marksWholeDoubles;
    private final ByteSink out;

    private BinaryJson(ByteReader in, boolean marksWholeDoubles, ByteSink out) {
        this.marksWholeDoubles = marksWholeDoubles;
        this.in = in;
        this.out = out;
    }

    /** Prints the document in the next {@code length} bytes. An empty one shows as null. */
    static void print(ByteReader in, int length, boolean marksWholeDoubles, ByteSink out) {
        int end = in.position() + length;
        if (length == 0) {
            out.put("null");
        } else {
            new BinaryJson(in, marksWholeDoubles, out).value(in.u8());
        }
        in.seek(end);
    }

    private void value(int type) {
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT -> container(true, type == LARGE_OBJECT ? 4 : 2);
            case SMALL_ARRAY, LARGE_ARRAY -> container(false, type == LARGE_ARRAY ? 4 : 2);
            case LITERAL -> out.put(LITERALS[in.u8()]);
            case INT16 -> out.putDecimal(in.signed(2));
            case UINT16 -> out.putDecimal(in.unsigned(2));
            case INT32 -> out.putDecimal(in.signed(4));
            case UINT32 -> out.putDecimal(in.unsigned(4));
            case INT64 -> out.putDecimal(in.i64());
            case UINT64 -> out.put(Long.toUnsignedString(in.i64()));
            case DOUBLE -> {
                double value = Double.longBitsToDouble(in.i64());
                out.put(marksWholeDoubles ? JsonText.ofDouble(value) : DoubleText.of(value));
            }
            case STRING -> quote(in, variableLength(), out);
            case OPAQUE -> opaque(in.u8(), variableLength());
            default -> throw new UndecodableException("a JSON value has unknown type " + type);
        }
    }

    // count, size, [key offset, key length]..., [value type, value or its offset]..., keys, values
    private void container(boolean isObject, int offsetSize) {
        int start = in.position();
        int count = (int) in.unsigned(offsetSize);
        int keyEntries = start + 2 * offsetSize;
        int valueEntries = keyEntries + (isObject ? count * (offsetSize + 2) : 0);
        out.put(isObject ? '{' : '[');
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                out.put(',');
                out.put(' ');
            }
            if (isObject) {
                int keyOffset = (int) in.seek(keyEntries + i * (offsetSize + 2)).unsigned(offsetSize);
                int keyLength = in.u16();
                quote(in.seek(start + keyOffset), keyLength, out);
                out.put(':');
                out.put(' ');
            }
            int type = in.seek(valueEntries + i * (offsetSize + 1)).u8();
            boolean inlined = type >= LITERAL && type <= (offsetSize == 4 ? UINT32 : UINT16);
            if (!inlined) {
                in.seek(start + (int) in.unsigned(offsetSize));
            }
            value(type);
        }
        out.put(isObject ? '}' : ']');
    }

    private int variableLength() {
        int length = 0;
        for (int shift = 0; ; shift += 7) {
            int part = in.u8();
            length |= (part & 0x7f) << shift;
            if (part < 0x80) {
                return length;
            }
        }
    }

    /** Writes UTF-8 text as a JSON string. */
    static void quote(ByteReader in, int length, ByteSink out) {
        byte[] text = in.array();
        int plainFrom = in.skip(length);
        out.put('"');
        for (int i = plainFrom; i < in.position(); i++) {
            int character = text[i] & 0xff;
            if (character < ' ' || character == '"' || character == '\\') {
                out.put(text, plainFrom, i - plainFrom);
                plainFrom = i + 1;
                int known = SHORT_ESCAPES.indexOf(character);
                out.put(known < 0 ? String.format("\\u%04x", character) : "\\" + "bfnrt\"\\".charAt(known));
            }
        }
        out.put(text, plainFrom, in.position() - plainFrom);
        out.put('"');
    }

    private void opaque(int wireType, int length) {
        switch (wireType) {
            case WireType.DECIMAL -> {
                int precision = in.u8();
                int scale = in.u8();
                ByteSink unscaled = new ByteSink();
                new PackedDecimal(precision, scale).readUnscaled(in, unscaled);
                out.put(new BigDecimal(new BigInteger(unscaled.toString()), scale).toPlainString());
            }
            case WireType.DATE, WireType.DATETIME, WireType.TIMESTAMP, WireType.TIME -> temporal(wireType, in.i64());
            case WireType.VAR_STRING -> quote(in, length, out);
            default ->
                out.put("\"base64:type" + wireType + ":"
                        + BASE64.encodeToString(in.bytes(length)).replace("\n", "\\n") + "\"");
        }
    }

    private void temporal(int wireType, long packed) {
        long whole = Math.abs(packed) >> 24;
        long fraction = Math.abs(packed) & 0xffffff;
        out.put(packed < 0 ? "\"-" : "\"");
        if (wireType == WireType.TIME) {
            CalendarValue.writeClock(CalendarValue.microsOfPacked(whole, fraction), CalendarValue.MAX_DIGITS, out);
        } else {
            CalendarValue value = new CalendarValue();
            value.setPacked(whole, fraction);
            value.write(wireType == WireType.DATE ? DateCodec.NO_TIME : CalendarValue.MAX_DIGITS, out);
        }
        out.put('"');
    }
}
