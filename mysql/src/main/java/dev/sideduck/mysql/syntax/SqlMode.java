package dev.sideduck.mysql.syntax;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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

    private static final String SHARED_BITS = """
            REAL_AS_FLOAT PIPES_AS_CONCAT ANSI_QUOTES IGNORE_SPACE IGNORE_BAD_TABLE_OPTIONS ONLY_FULL_GROUP_BY \
            NO_UNSIGNED_SUBTRACTION NO_DIR_IN_CREATE POSTGRESQL ORACLE MSSQL DB2 MAXDB NO_KEY_OPTIONS NO_TABLE_OPTIONS \
            NO_FIELD_OPTIONS MYSQL323 MYSQL40 ANSI NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES STRICT_TRANS_TABLES \
            STRICT_ALL_TABLES NO_ZERO_IN_DATE NO_ZERO_DATE ALLOW_INVALID_DATES ERROR_FOR_DIVISION_BY_ZERO TRADITIONAL \
            NO_AUTO_CREATE_USER HIGH_NOT_PRECEDENCE NO_ENGINE_SUBSTITUTION PAD_CHAR_TO_FULL_LENGTH""";
    private static final List<String> MYSQL_BITS = List.of((SHARED_BITS + " TIME_TRUNCATE_FRACTIONAL").split(" ", -1));
    private static final List<String> MARIADB_BITS = List.of(
            (SHARED_BITS + " EMPTY_STRING_IS_NULL SIMULTANEOUS_ASSIGNMENT TIME_ROUND_FRACTIONAL").split(" ", -1));

    /** Reads the server's own bit set, as the binlog has it. */
    public static SqlMode ofBits(long bits, boolean mariaDb) {
        List<String> names = mariaDb ? MARIADB_BITS : MYSQL_BITS;
        return new SqlMode(IntStream.range(0, names.size())
                .filter(bit -> (bits >>> bit & 1) != 0)
                .mapToObj(names::get)
                .collect(Collectors.toUnmodifiableSet()));
    }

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

    /** The flags as {@link #parse} reads them, in alphabetical order. */
    public String text() {
        return flags.stream().sorted().collect(Collectors.joining(","));
    }

    /** This mode without the flags that change how text is parsed. */
    public SqlMode withDefaultSyntax() {
        return new SqlMode(
                flags.stream().filter(flag -> !SYNTAX.contains(flag)).collect(Collectors.toUnmodifiableSet()));
    }
}
