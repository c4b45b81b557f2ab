package dev.sideduck.mysql.text;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads numbers from text as MySQL does: as much of the text as is a number, and zero if none of it is.
 */
public final class NumberText {
    private static final Pattern NUMBER = Pattern.compile("\\s*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)");
    private static final Pattern INTEGER = Pattern.compile("[ \\t]*+([-+]?)0*+(\\d{1,21})");
    private static final Pattern WHITESPACE = Pattern.compile("^\\s++");

    private NumberText() {}

    /** The number that the text starts with, as it is written. */
    public static String prefix(String text) {
        Matcher number = NUMBER.matcher(text);
        return number.lookingAt() ? number.group(1) : "0";
    }

    public static double real(String text) {
        // Up to 15 digits and their power of ten are exact, so one division rounds correctly.
        long digits = 0;
        long divisor = 0;
        boolean negative = text.startsWith("-");
        int at = negative ? 1 : 0;
        for (; at < text.length() && at < 15; at++) {
            char next = text.charAt(at);
            if (next >= '0' && next <= '9') {
                digits = digits * 10 + next - '0';
                divisor *= 10;
            } else if (next == '.' && divisor == 0) {
                divisor = 1;
            } else {
                break;
            }
        }
        if ((at == text.length() && (digits > 0 || !negative)) || (at == 0 && text.charAt(0) > '9')) {
            return (double) (negative ? -digits : digits) / Math.max(1, divisor);
        }
        return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, Double.parseDouble(prefix(text))));
    }

    /** The digits before any point or exponent, which only spaces and tabs may precede. More than 21 are out of every range. */
    public static BigInteger integer(String text) {
        long plain = 0;
        int at = 0;
        for (; at < text.length() && at < 18 && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
            plain = plain * 10 + text.charAt(at) - '0';
        }
        if (at > 0 && at < 18) {
            return BigInteger.valueOf(plain);
        }
        Matcher number = INTEGER.matcher(text);
        return number.lookingAt() ? new BigInteger(number.group(1) + number.group(2)) : BigInteger.ZERO;
    }

    /** Whether a text is nothing but up to so many digits, perhaps with a minus before them and a point among them. */
    public static boolean isPlain(String text, int mostDigits) {
        int digits = 0;
        int points = 0;
        for (int at = text.startsWith("-") ? 1 : 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next >= '0' && next <= '9') {
                digits++;
            } else if (next != '.' || digits == 0 || ++points > 1 || at + 1 == text.length()) {
                return false;
            }
        }
        return digits > 0 && digits <= mostDigits;
    }

    public static String withoutLeadingSpace(String text) {
        return text.isEmpty() || text.charAt(0) > ' '
                ? text
                : WHITESPACE.matcher(text).replaceFirst("");
    }
}
