package dev.sideduck.replicator.bytes;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads MySQL's integers and strings from a part of an array. Integers are little-endian unless named otherwise. */
public final class ByteReader {
    private byte[] bytes;
    private int position;
    private int limit;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int position, int limit) {
        this.bytes = bytes;
        this.position = position;
        this.limit = limit;
    }

    public ByteReader wrap(byte[] newBytes, int newPosition, int newLimit) {
        bytes = newBytes;
        position = newPosition;
        limit = newLimit;
        return this;
    }

    public byte[] array() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int limit() {
        return limit;
    }

    public ByteReader seek(int newPosition) {
        position = newPosition;
        return this;
    }

    public int remaining() {
        return limit - position;
    }

    /** Moves past {@code length} bytes and returns where they start. */
    public int skip(int length) {
        int start = position;
        if (length < 0 || length > limit - start) {
            throw new IndexOutOfBoundsException(length + " bytes wanted, " + remaining() + " left");
        }
        position = start + length;
        return start;
    }

    public int peek() {
        return bytes[position] & 0xff;
    }

    public int u8() {
        return bytes[position++] & 0xff;
    }

    public int u16() {
        return (short) LittleEndian.SHORT.get(bytes, skip(2)) & 0xffff;
    }

    public int i32() {
        return (int) LittleEndian.INT.get(bytes, skip(4));
    }

    public long i64() {
        return (long) LittleEndian.LONG.get(bytes, skip(8));
    }

    public static long i64(byte[] source, int start) {
        return (long) LittleEndian.LONG.get(source, start);
    }

    public long unsigned(int length) {
        return switch (length) {
            case 1 -> u8();
            case 2 -> u16();
            case 4 -> i32() & 0xffffffffL;
            case 8 -> i64();
            default -> Long.reverseBytes(bigEndian(length)) >>> (Long.SIZE - Byte.SIZE * length);
        };
    }

    public long signed(int length) {
        int unusedBits = Long.SIZE - Byte.SIZE * length;
        return unsigned(length) << unusedBits >> unusedBits;
    }

    public long bigEndian(int length) {
        long value = 0;
        for (int i = skip(length); i < position; i++) {
            value = value << 8 | (bytes[i] & 0xff);
        }
        return value;
    }

    /** The protocol's length-encoded integer. */
    public long packed() {
        int first = u8();
        return first < 0xfc ? first : unsigned(first == 0xfc ? 2 : first == 0xfd ? 3 : 8);
    }

    public int packedLength() {
        return (int) packed();
    }

    public byte[] bytes(int length) {
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, position);
    }

    public String utf8(int length) {
        return new String(bytes, skip(length), length, StandardCharsets.UTF_8);
    }

    /** Whether a bit is set in the bitmap that starts at {@code start}. */
    public boolean bit(int start, int index) {
        return (bytes[start + (index >> 3)] & 1 << (index & 7)) != 0;
    }
}
