package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** Bytes cross over to Java and back as text, since DuckDB's driver has no vectors of BLOB. */
public final class ByteTexts {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

    /** Bytes in hexadecimal as a text with one character for each. */
    public static final JavaFunction WIDEN = JavaFunction.of(
            "widen", VARCHAR, List.of(VARCHAR), in -> new String(fromHex(in.bytes(0)), StandardCharsets.ISO_8859_1));

    /** The reverse. */
    public static final JavaFunction NARROW = JavaFunction.of(
            "narrow", VARCHAR, List.of(VARCHAR), in -> toHex(in.text(0).getBytes(StandardCharsets.ISO_8859_1)));

    private ByteTexts() {}

    /** The first two arguments of a Java function that reads a string's bytes with {@link #read}. UTF-8 goes as it is. */
    public static String arguments(Expr string) {
        return Strings.isUtf8(string) ? string.sql() + ", FALSE" : Strings.hex(Strings.toBytes(string)) + ", TRUE";
    }

    public static byte[] read(Arguments in) {
        return in.bool(1) ? fromHex(in.bytes(0)) : in.bytes(0);
    }

    /** Unlike {@link java.util.HexFormat}, it makes no string and checks nothing. */
    public static byte[] fromHex(byte[] hex) {
        byte[] bytes = new byte[hex.length / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (digit(hex[2 * i]) << 4 | digit(hex[2 * i + 1]));
        }
        return bytes;
    }

    private static int digit(byte character) {
        return (character & 0xF) + 9 * (character >> 6);
    }

    public static byte[] toHex(byte[] bytes) {
        byte[] hex = new byte[2 * bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            hex[2 * i] = DIGITS[bytes[i] >> 4 & 0xF];
            hex[2 * i + 1] = DIGITS[bytes[i] & 0xF];
        }
        return hex;
    }
}
