package dev.sideduck.replicator.types;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;

/** Writes a double as MySQL does: the fewest digits that identify it, with an exponent only when far from 1. */
public final class DoubleText {
    private static final int MAX_PLAIN_DIGITS = 15;

    private DoubleText() {}

    public static String of(double value) {
        if (value == 0) {
            return 1 / value < 0 ? "-0" : "0";
        }
        BigDecimal shortest = shortest(value);
        int digits = shortest.precision();
        int beforePoint = digits - shortest.scale();
        if (beforePoint > -MAX_PLAIN_DIGITS && (beforePoint <= MAX_PLAIN_DIGITS || digits > beforePoint)) {
            return shortest.toPlainString();
        }
        return shortest.scaleByPowerOfTen(1 - beforePoint).toPlainString() + "e" + (beforePoint - 1);
    }

    private static BigDecimal shortest(double value) {
        // Java 17's own conversion sometimes gives a digit too many; Jackson's never gives fewer than two.
        BigDecimal decimal = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        if (decimal.precision() != 2) {
            return decimal;
        }
        BigDecimal oneDigit = decimal.round(new MathContext(1));
        return oneDigit.doubleValue() == value ? oneDigit : decimal;
    }
}
