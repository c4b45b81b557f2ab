package dev.sideduck.proxy.sql;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The flags of a {@code sql_mode}, in upper case. */
public record SqlMode(Set<String> flags) {
    /** MySQL 8's default. */
    public static final SqlMode DEFAULT = parse("ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,"
            + "ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION");

    private static final Set<String> ANSI =
            Set.of("REAL_AS_FLOAT", "PIPES_AS_CONCAT", "ANSI_QUOTES", "IGNORE_SPACE", "ONLY_FULL_GROUP_BY");
    private static final Set<String> SYNTAX =
            Set.of("ANSI", "ANSI_QUOTES", "PIPES_AS_CONCAT", "NO_BACKSLASH_ESCAPES", "HIGH_NOT_PRECEDENCE");
    private static final Set<String> TRADITIONAL = Set.of(
            "STRICT_TRANS_TABLES",
            "STRICT_ALL_TABLES",
            "NO_ZERO_IN_DATE",
            "NO_ZERO_DATE",
            "ERROR_FOR_DIVISION_BY_ZERO");

    public static SqlMode parse(String commaSeparated) {
        return new SqlMode(Arrays.stream(commaSeparated.toUpperCase(Locale.ROOT).split(",", -1))
                .map(String::strip)
                .filter(flag -> !flag.isEmpty())
                .collect(Collectors.toUnmodifiableSet()));
    }

    /** Whether the flag is on, by itself or as part of ANSI or TRADITIONAL. */
    public boolean has(String flag) {
        return flags.contains(flag)
                || (flags.contains("ANSI") && ANSI.contains(flag))
                || (flags.contains("TRADITIONAL") && TRADITIONAL.contains(flag));
    }

    SqlMode withDefaultSyntax() {
        return new SqlMode(
                flags.stream().filter(flag -> !SYNTAX.contains(flag)).collect(Collectors.toUnmodifiableSet()));
    }
}
