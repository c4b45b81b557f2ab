package dev.sideduck.mysql.schema;

import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The facts about the source that decide what its statements and values mean.
 *
 * @param version as in versioned comments: 80033 for 8.0.33
 * @param timeZone the global time zone as a Java zone id, with SYSTEM resolved
 * @param variables global variables by lower-case name; none that holds a secret or changes with every commit
 * @param collations by the id that the protocol and the binlog use
 * @param defaultCollations by character set
 */
public record SourceServer(
        boolean mariaDb,
        int version,
        String timeZone,
        Map<String, String> variables,
        Map<Integer, Collation> collations,
        Map<String, Collation> defaultCollations) {

    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "information_schema", "performance_schema");

    public static boolean isSystemDatabase(String name) {
        return SYSTEM_DATABASES.contains(name);
    }

    public boolean isMySqlAtLeast(int minimum) {
        return !mariaDb && version >= minimum;
    }

    public ZoneId zone() {
        return ZoneId.of(timeZone);
    }

    public String variable(String name, String fallback) {
        return variables.getOrDefault(name, fallback);
    }

    public boolean ignoresTableNameCase() {
        return !variable("lower_case_table_names", "0").equals("0");
    }

    /** A database or table name in the form in which it is tracked. */
    public String trackedName(String name) {
        return ignoresTableNameCase() ? name.toLowerCase(Locale.ROOT) : name;
    }
}
