package dev.sideduck.mysql.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * The three ways in which MySQL prints a floating-point number. Each writes ASCII into an array, gives the index after
 * it, and makes no object for usual values.
 */
public final class DoubleText {
    /** The most bytes that a number takes. */
    public static final int LONGEST = 352;

    /** The powers of ten that a double holds exactly. */
    private static final double[] TENS =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    /** No two decimals of up to this many digits are the same double. It is also where exponents start. */
    private static final int SAFE_DIGITS = 15;

    private static final int FLOAT_DIGITS = 6;
    private static final int USUAL_DECIMALS = 6;

    private DoubleText() {}

    public static String of(double value) {
        return of(value, false, -1);
    }

    /** A FLOAT or a DOUBLE, with so many decimals, or as many as it needs if that is negative. */
    public static String of(double value, boolean single, int decimals) {
        byte[] out = new byte[decimals < 0 ? 40 : LONGEST];
        int end = decimals >= 0
                ? fixed(value, decimals, out, 0)
                : single ? sixDigits(value, out, 0) : shortest(value, out, 0);
        return new String(out, 0, end, StandardCharsets.US_ASCII);
    }

    /** The fewest digits that read back as this double. */
    public static int shortest(double value, byte[] out, int start) {
        int at = sign(value, out, start);
        double size = Math.abs(value);
        if (size == 0 || !Double.isFinite(size)) {
            return special(size, out, at);
        }
        double scaled = Math.rint(size * TENS[USUAL_DECIMALS]);
        if (scaled < TENS[SAFE_DIGITS] && scaled / TENS[USUAL_DECIMALS] == size) {
            return general((long) scaled, -USUAL_DECIMALS, out, at);
        }
        // Java never prints fewer than two digits, which is one too many for the very smallest numbers.
        BigDecimal oneDigit = size < Double.MIN_NORMAL ? rounded(size, 1) : null;
        return general(oneDigit != null && oneDigit.doubleValue() == size ? oneDigit : digits(size), out, at);
    }

    public static int sixDigits(double value, byte[] out, int start) {
        int at = sign(value, out, start);
        double size = Math.abs(value);
        if (size == 0 || !Double.isFinite(size)) {
            return special(size, out, at);
        }
        int shift = FLOAT_DIGITS - 1 - (int) Math.floor(Math.log10(size));
        // In this range, scaling a float as a double cannot make or break a tie.
        return shift >= -8 && shift <= 12 && (float) size == size
                ? general((long) Math.rint(shift < 0 ? size / TENS[-shift] : size * TENS[shift]), -shift, out, at)
                : general(rounded(size, FLOAT_DIGITS), out, at);
    }

    /** Exactly {@code decimals} digits after the point. */
    public static int fixed(double value, int decimals, byte[] out, int start) {
        int at = sign(value, out, start);
        double size = Math.abs(value);
        if (!Double.isFinite(size)) {
            return special(size, out, at);
        }
        double scaled = decimals < TENS.length ? size * TENS[decimals] : Double.MAX_VALUE;
        double rounded = Math.rint(scaled);
        if (scaled < 1e14 && Math.abs(scaled - rounded) < 0.4) {
            int end = NumberOutput.outputLong((long) rounded, out, at);
            end = insert(out, at, decimals + 1 - (end - at), '0', end);
            return insert(out, end - decimals, Math.min(1, decimals), '.', end);
        }
        BigDecimal shortest = digits(size).stripTrailingZeros();
        BigDecimal digits = shortest.scale() <= decimals ? shortest : new BigDecimal(size);
        return ascii(digits.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString(), out, at);
    }

    /** Java 17's own conversion sometimes gives a digit too many. */
    private static BigDecimal digits(double size) {
        return new BigDecimal(NumberOutput.toString(size, true));
    }

    private static BigDecimal rounded(double size, int digits) {
        return new BigDecimal(size, new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int sign(double value, byte[] out, int at) {
        return Double.compare(value, 0) < 0 ? ascii("-", out, at) : at;
    }

    /** Only DuckDB's dialect has infinities. */
    private static int special(double size, byte[] out, int at) {
        return ascii(size == 0 ? "0" : Double.toString(size), out, at);
    }

    private static int general(BigDecimal size, byte[] out, int at) {
        return general(size.unscaledValue().longValueExact(), -size.scale(), out, at);
    }

    /** Lays out {@code digits * 10^exponent}, which is positive. */
    private static int general(long digits, int exponent, byte[] out, int start) {
        int end = NumberOutput.outputLong(digits, out, start);
        int point = end - start + exponent;
        while (out[end - 1] == '0') {
            end--;
        }
        int count = end - start;
        if (point <= -SAFE_DIGITS || (point > SAFE_DIGITS && count <= point)) {
            end = insert(out, start + 1, count > 1 ? 1 : 0, '.', end);
            return NumberOutput.outputInt(point - 1, out, ascii("e", out, end));
        } else if (point <= 0) {
            end = insert(out, start, 2 - point, '0', end);
            out[start + 1] = '.';
            return end;
        }
        return point < count ? insert(out, start + point, 1, '.', end) : insert(out, end, point - count, '0', end);
    }

    private static int insert(byte[] out, int index, int count, char character, int end) {
        if (count <= 0) {
            return end;
        }
        System.arraycopy(out, index, out, index + count, end - index);
        Arrays.fill(out, index, index + count, (byte) character);
        return end + count;
    }

    private static int ascii(String text, byte[] out, int at) {
        for (int i = 0; i < text.length(); i++) {
            out[at + i] = (byte) text.charAt(i);
        }
        return at + text.length();
    }
}
