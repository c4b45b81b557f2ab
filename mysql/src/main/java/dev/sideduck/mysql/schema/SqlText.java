package dev.sideduck.mysql.schema;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** How MySQL writes quoted text and the defaults of columns. */
public final class SqlText {
    private static final int MAX_PLAIN_EXPONENT = 15;

    private SqlText() {}

    /** The index just past the quoted text whose opening quote is at {@code start}. */
    public static int endOfQuoted(String sql, int start, boolean backslashEscapes) {
        char quote = sql.charAt(start);
        int at = start + 1;
        while (at < sql.length()) {
            char c = sql.charAt(at++);
            if (c == '\\' && backslashEscapes) {
                at++;
            } else if (c == quote) {
                if (at == sql.length() || sql.charAt(at) != quote) {
                    return at;
                }
                at++;
            }
        }
        return sql.length();
    }

    /** The value of a string or identifier that is given with its quotes. */
    public static String unquote(String quoted, boolean backslashEscapes) {
        char quote = quoted.charAt(0);
        StringBuilder value = new StringBuilder(quoted.length());
        int at = 1;
        while (at < quoted.length() - 1) {
            char c = quoted.charAt(at++);
            if (c == '\\' && backslashEscapes) {
                value.append(escaped(quoted.charAt(at++)));
            } else {
                value.append(c);
                at += c == quote ? 1 : 0;
            }
        }
        return value.toString();
    }

    /** What a backslash and this character stand for in a string. */
    public static String escaped(char c) {
        return switch (c) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }

    public static String currentTimestamp(int fractionDigits) {
        return fractionDigits == 0 ? "CURRENT_TIMESTAMP" : "CURRENT_TIMESTAMP(" + fractionDigits + ")";
    }

    /** A floating-point default, with the digits that tell it from its neighbours. */
    public static String floating(double value, ColumnType.Floating type) {
        BigDecimal digits = new BigDecimal(type.bytes() == 4 ? Float.toString((float) value) : Double.toString(value))
                .stripTrailingZeros();
        if (type.scale() != ColumnType.UNSPECIFIED && digits.scale() <= type.scale()) {
            return digits.setScale(type.scale(), RoundingMode.UNNECESSARY).toPlainString();
        }
        return Math.abs(digits.precision() - digits.scale()) <= MAX_PLAIN_EXPONENT
                ? digits.toPlainString()
                : digits.toString().replace("E+", "e").replace('E', 'e');
    }
}
