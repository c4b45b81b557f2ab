package dev.sideduck.replicator.bytes;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing byte array. Integers are written little-endian. */
public class ByteSink {
    private static final int LONGEST_DECIMAL = 20;

    private byte[] bytes = new byte[64];
    private int size;

    public final byte[] array() {
        return bytes;
    }

    public final int size() {
        return size;
    }

    public final void truncate(int newSize) {
        size = newSize;
    }

    public final void put(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    /** Writes the low {@code length} bytes of a value. */
    public final void putInteger(long value, int length) {
        reserve(Long.BYTES);
        LittleEndian.LONG.set(bytes, size, value);
        size += length;
    }

    public final void put(byte[] source) {
        put(source, 0, source.length);
    }

    public final void put(byte[] source, int start, int length) {
        reserve(length);
        System.arraycopy(source, start, bytes, size, length);
        size += length;
    }

    public final void put(ByteReader source, int length) {
        put(source.array(), source.skip(length), length);
    }

    public final void put(String text) {
        put(text.getBytes(StandardCharsets.UTF_8));
    }

    public final void putZeros(int length) {
        reserve(length);
        Arrays.fill(bytes, size, size + length, (byte) 0);
        size += length;
    }

    /** Writes exactly {@code width} decimal digits of a value that is not negative. */
    public final void putDigits(long value, int width) {
        reserve(width);
        long rest = value;
        for (int i = size + width - 1; i >= size; i--) {
            bytes[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += width;
    }

    public final void putDecimal(long value) {
        reserve(LONGEST_DECIMAL);
        size = NumberOutput.outputLong(value, bytes, size);
    }

    public final byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** The content as UTF-8 text. */
    @Override
    public final String toString() {
        return new String(bytes, 0, size, StandardCharsets.UTF_8);
    }

    private void reserve(int length) {
        if (length > bytes.length - size) {
            int needed = Math.addExact(size, length);
            bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + (bytes.length >> 1)));
        }
    }
}
