package dev.sideduck.proxy.sql.expr;

import java.util.List;

/** The Java functions that conversions and comparisons call. */
public final class CoreFunctions {
    private CoreFunctions() {}

    public static List<JavaFunction> all() {
        return List.of(
                Widths.RESERVE,
                Numbers.TEXT_TO_DOUBLE,
                Numbers.TEXT_TO_INTEGER,
                Strings.FLOAT_TEXT,
                Strings.TIME_TEXT,
                Strings.ENCODE,
                Temporals.PARSE_DATETIME,
                Temporals.PARSE_TIME,
                Temporals.PARSE_FIELDS,
                ZoneOffsets.TO_LOCAL,
                ZoneOffsets.TO_INSTANT,
                ByteTexts.WIDEN,
                ByteTexts.NARROW,
                Numbers.TEXT_TO_EXACT,
                WideDecimals.TEXT,
                WideDecimals.CALCULATE,
                JsonValues.TO_DOUBLE,
                JsonValues.EQUALITY_KEY,
                JsonValues.ORDER_KEY,
                Keys.TEXT_COMPARISON,
                Keys.TEXT_EQUALITY,
                Keys.TEXT_ORDER);
    }
}
