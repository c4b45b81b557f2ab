package dev.sideduck.proxy.sql.expr;

import dev.sideduck.replicator.types.DoubleText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's ways between numbers and text. It reads as much of a text as is a number, and takes none for zero. */
public final class NumberText {
    private static final Pattern REAL =
            Pattern.compile("[ \\t]*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)");
    private static final Pattern INTEGER = Pattern.compile("[ \\t]*+([-+]?)0*+(\\d{1,21})");
    private static final MathContext FLOAT_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

    private NumberText() {}

    public static double real(String text) {
        Matcher number = REAL.matcher(text);
        double value = number.lookingAt() ? Double.parseDouble(number.group(1)) : 0;
        return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, value));
    }

    /** The digits before any point or exponent; more than 21 are cut, as they are out of every range. */
    public static BigInteger integer(String text) {
        Matcher number = INTEGER.matcher(text);
        return number.lookingAt() ? new BigInteger(number.group(1) + number.group(2)) : BigInteger.ZERO;
    }

    /** A FLOAT or a DOUBLE, with so many decimals, or as many as it needs if that is negative. */
    static String of(double value, boolean single, int decimals) {
        if (decimals < 0) {
            return DoubleText.of(single && value != 0 ? new BigDecimal(value, FLOAT_DIGITS).doubleValue() : value);
        }
        BigDecimal shortest = new BigDecimal(DoubleText.of(Math.abs(value)));
        BigDecimal digits = shortest.scale() <= decimals ? shortest : new BigDecimal(Math.abs(value));
        return (Double.compare(value, 0) < 0 ? "-" : "")
                + digits.setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }
}
