package dev.sideduck.proxy.sql;

import dev.sideduck.replicator.schema.Collation;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The session's settings that can change an answer. They belong in the key of any cache of translations or results.
 *
 * @param version the source's, as in versioned comments: 80033 for 8.0.33
 * @param collation {@code collation_connection}
 * @param selectLimit {@code sql_select_limit}, or {@link #NO_LIMIT}
 * @param timeNames {@code lc_time_names}
 */
public record Settings(
        boolean mariaDb,
        int version,
        @Nullable String database,
        ZoneId timeZone,
        SqlMode sqlMode,
        Collation collation,
        int divPrecisionIncrement,
        long groupConcatMaxLen,
        long selectLimit,
        int defaultWeekFormat,
        String timeNames,
        long maxRecursionDepth) {
    public static final long NO_LIMIT = Long.MAX_VALUE;

    /**
     * Reads the settings from a session's variables.
     *
     * @param variable takes a variable's lower-case name and a fallback, and gives its text
     */
    public static Settings of(
            boolean mariaDb, int version, @Nullable String database, ZoneId timeZone, BinaryOperator<String> variable) {
        return new Settings(
                mariaDb,
                version,
                database,
                timeZone,
                SqlMode.parse(variable.apply("sql_mode", String.join(",", SqlMode.DEFAULT.flags()))),
                new Collation(variable.apply("collation_connection", "utf8mb4_0900_ai_ci")),
                (int) number(variable.apply("div_precision_increment", "4")),
                number(variable.apply("group_concat_max_len", "1024")),
                number(variable.apply("sql_select_limit", Long.toString(NO_LIMIT))),
                (int) number(variable.apply("default_week_format", "0")),
                variable.apply("lc_time_names", "en_US"),
                number(variable.apply(mariaDb ? "max_recursive_iterations" : "cte_max_recursion_depth", "1000")));
    }

    private static long number(String text) {
        return new BigInteger(text).min(BigInteger.valueOf(NO_LIMIT)).longValue();
    }
}
