package dev.sideduck.proxy.sql.query;

import java.util.regex.Pattern;

/** What DuckDB's SQL costs for each row, which chooses between forms of a query that have the same answer. */
final class Costs {
    private static final Pattern SLOW_CALL = Pattern.compile("\\b(?:sd_|icu_|regexp_|strftime|string_split)\\w*+\\(");

    private static final Pattern JAVA_CALL = Pattern.compile("\\bsd_\\w++\\(");

    private Costs() {}

    /** Whether it takes several times as long as to look the row up in a hash table. A call into Java does. */
    static boolean isHigh(String sql) {
        return SLOW_CALL.matcher(sql).find();
    }

    static boolean callsJava(String sql) {
        return JAVA_CALL.matcher(sql).find();
    }
}
