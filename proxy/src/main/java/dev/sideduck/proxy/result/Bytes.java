package dev.sideduck.proxy.result;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.sideduck.mysql.text.DoubleText;
import dev.sideduck.protocol.mysql.Wire;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing array that a row is put together in, because each call on a ByteBuf costs more than the byte it writes. */
final class Bytes {
    private static final int LONGEST_NUMBER = 24;

    private byte[] array = new byte[128];
    private int size;

    int size() {
        return size;
    }

    byte get(int index) {
        return array[index];
    }

    void set(int index, int value) {
        array[index] = (byte) value;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    Bytes add(int value) {
        reserve(1);
        array[size++] = (byte) value;
        return this;
    }

    void add(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, array, size, bytes.length);
        size += bytes.length;
    }

    void add(ByteBuffer source, int start, int length) {
        reserve(length);
        source.get(start, array, size, length);
        size += length;
    }

    void ascii(String text) {
        add(text.getBytes(StandardCharsets.US_ASCII));
    }

    Bytes littleEndian(long value, int bytes) {
        reserve(bytes);
        for (int i = 0; i < bytes; i++) {
            array[size++] = (byte) (value >>> (8 * i));
        }
        return this;
    }

    Bytes number(long value) {
        reserve(LONGEST_NUMBER);
        size = NumberOutput.outputLong(value, array, size);
        return this;
    }

    void shortest(double value) {
        reserve(DoubleText.LONGEST);
        size = DoubleText.shortest(value, array, size);
    }

    void sixDigits(float value) {
        reserve(DoubleText.LONGEST);
        size = DoubleText.sixDigits(value, array, size);
    }

    void fixed(double value, int decimals) {
        reserve(DoubleText.LONGEST);
        size = DoubleText.fixed(value, decimals, array, size);
    }

    /** A number from 0 to 99. */
    Bytes twoDigits(int value) {
        reserve(2);
        putPair(size, value);
        size += 2;
        return this;
    }

    /** Three numbers from 0 to 99, as in a date or a time. */
    void threePairs(int first, int second, int third, char separator) {
        reserve(8);
        int at = size;
        putPair(at, first);
        array[at + 2] = (byte) separator;
        putPair(at + 3, second);
        array[at + 5] = (byte) separator;
        putPair(at + 6, third);
        size = at + 8;
    }

    private void putPair(int at, int value) {
        int tens = value / 10;
        array[at] = (byte) ('0' + tens);
        array[at + 1] = (byte) ('0' + value - 10 * tens);
    }

    /** Writes {@code unscaled / 10^scale} with exactly that many decimals; {@code unscaled} is not negative. */
    void decimal(long unscaled, int scale) {
        int start = size;
        number(unscaled);
        if (scale > 0) {
            zeroFill(start, scale + 1);
            insert(size - scale, 1, '.');
        }
    }

    /** Pads what was written from {@code start} on with leading zeros. */
    void zeroFill(int start, int width) {
        insert(start, width - (size - start), '0');
    }

    void insert(int index, int count, int value) {
        if (count > 0) {
            reserve(count);
            System.arraycopy(array, index, array, index + count, size - index);
            Arrays.fill(array, index, index + count, (byte) value);
            size += count;
        }
    }

    /** Leaves room for the length of the value that follows, for {@link #closeLength}. */
    int openLength() {
        return add(0).size;
    }

    void closeLength(int start) {
        int length = size - start;
        if (length <= Wire.MAX_SHORT_LENGTH) {
            array[start - 1] = (byte) length;
            return;
        }
        int bytes = length < 1 << 16 ? 2 : length < 1 << 24 ? 3 : 8;
        array[start - 1] = (byte) (bytes == 2 ? 0xFC : bytes == 3 ? 0xFD : 0xFE);
        insert(start, bytes, 0);
        for (int i = 0; i < Math.min(bytes, Integer.BYTES); i++) {
            array[start + i] = (byte) (length >>> (8 * i));
        }
    }

    boolean isAscii(int start) {
        int bits = 0;
        for (int i = start; i < size; i++) {
            bits |= array[i];
        }
        return bits >= 0;
    }

    /** Removes what was written from {@code start} on, and returns it. */
    byte[] cut(int start) {
        byte[] tail = Arrays.copyOfRange(array, start, size);
        size = start;
        return tail;
    }

    void moveTo(ByteBuf out) {
        out.writeBytes(array, 0, size);
        size = 0;
    }

    private void reserve(int more) {
        if (more > array.length - size) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(size, more), array.length + (array.length >> 1)));
        }
    }
}
