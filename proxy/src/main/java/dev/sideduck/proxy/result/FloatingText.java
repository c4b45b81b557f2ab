package dev.sideduck.proxy.result;

import com.fasterxml.jackson.core.io.schubfach.DoubleToDecimal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.stream.DoubleStream;

/** The three ways in which MySQL prints a floating-point number. Each has a path without objects for usual values. */
final class FloatingText {
    /** The powers of ten that a double holds exactly. */
    private static final double[] TENS =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    /** No two decimals of up to this many digits are the same double. It is also where exponents start. */
    private static final int SAFE_DIGITS = 15;

    private static final int FLOAT_DIGITS = 6;
    private static final int USUAL_DECIMALS = 6;

    private FloatingText() {}

    /** The fewest digits that read back as this double. */
    static void shortest(double value, Bytes out) {
        if (isSpecial(value, out)) {
            return;
        }
        double size = Math.abs(value);
        double scaled = Math.rint(size * TENS[USUAL_DECIMALS]);
        if (scaled < TENS[SAFE_DIGITS] && scaled / TENS[USUAL_DECIMALS] == size) {
            general((long) scaled, -USUAL_DECIMALS, out);
        } else if (size < Double.MIN_NORMAL) {
            general(shortestSubnormal(size), out);
        } else {
            general(DoubleToDecimal.toString(size), out);
        }
    }

    static void sixDigits(float value, Bytes out) {
        if (isSpecial(value, out)) {
            return;
        }
        double size = Math.abs(value);
        int shift = FLOAT_DIGITS - 1 - (int) Math.floor(Math.log10(size));
        // In this range, scaling a float as a double cannot make or break a tie.
        if (shift >= -8 && shift <= 12) {
            general((long) Math.rint(shift < 0 ? size / TENS[-shift] : size * TENS[shift]), -shift, out);
        } else {
            general(new BigDecimal(size, new MathContext(FLOAT_DIGITS, RoundingMode.HALF_EVEN)), out);
        }
    }

    /** Exactly {@code decimals} digits after the point. */
    static void fixed(double value, int decimals, Bytes out) {
        if (!Double.isFinite(value)) {
            isSpecial(value, out);
            return;
        }
        sign(value, out);
        double size = Math.abs(value);
        double scaled = decimals < TENS.length ? size * TENS[decimals] : Double.MAX_VALUE;
        double rounded = Math.rint(scaled);
        if (scaled < 1e14 && Math.abs(scaled - rounded) < 0.4) {
            out.decimal((long) rounded, decimals);
            return;
        }
        BigDecimal shortest = new BigDecimal(DoubleToDecimal.toString(size)).stripTrailingZeros();
        BigDecimal digits = shortest.scale() <= decimals ? shortest : new BigDecimal(size);
        out.ascii(digits.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString());
    }

    /** Writes the sign, and all of a value that has no digits to choose. Only DuckDB's dialect has infinities. */
    private static boolean isSpecial(double value, Bytes out) {
        sign(value, out);
        if (value != 0 && Double.isFinite(value)) {
            return false;
        }
        out.ascii(value == 0 ? "0" : Double.toString(Math.abs(value)));
        return true;
    }

    private static void sign(double value, Bytes out) {
        if (Double.compare(value, 0) < 0) {
            out.add('-');
        }
    }

    /** Java never prints fewer than two digits, which is one too many for the very smallest numbers. */
    private static BigDecimal shortestSubnormal(double size) {
        BigDecimal oneDigit = new BigDecimal(size, new MathContext(1, RoundingMode.HALF_EVEN));
        return oneDigit.doubleValue() == size ? oneDigit : new BigDecimal(DoubleToDecimal.toString(size));
    }

    private static void general(BigDecimal size, Bytes out) {
        general(size.unscaledValue().longValueExact(), -size.scale(), out);
    }

    private static void general(String javaText, Bytes out) {
        int end = javaText.indexOf('E');
        int exponent = end < 0 ? 0 : Integer.parseInt(javaText, end + 1, javaText.length(), 10);
        end = end < 0 ? javaText.length() : end;
        long digits = 0;
        for (int i = 0; i < end; i++) {
            char c = javaText.charAt(i);
            if (c == '.') {
                exponent -= end - i - 1;
            } else {
                digits = digits * 10 + (c - '0');
            }
        }
        general(digits, exponent, out);
    }

    /** Lays out {@code digits * 10^exponent}, which is positive. */
    private static void general(long digits, int exponent, Bytes out) {
        int start = out.size();
        int point = out.number(digits).size() - start + exponent;
        while (out.get(out.size() - 1) == '0') {
            out.truncate(out.size() - 1);
        }
        int count = out.size() - start;
        if (point <= -SAFE_DIGITS || (point > SAFE_DIGITS && count <= point)) {
            out.insert(start + 1, count > 1 ? 1 : 0, '.');
            out.add('e').number(point - 1);
        } else if (point <= 0) {
            out.insert(start, 2 - point, '0');
            out.set(start + 1, '.');
        } else if (point < count) {
            out.insert(start + point, 1, '.');
        } else {
            out.insert(out.size(), point - count, '0');
        }
    }
}
