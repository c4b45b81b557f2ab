package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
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
 * @param roundsQuotients whether a division forgets the digits beyond its scale
 * @param rollsUpNoRows whether WITH ROLLUP gives a grand total of no rows
 * @param derivesParameterTypes whether a parameter is typed by its place in the query, and not as a literal would be
 * @param zones those that the source knows by name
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
        long maxRecursionDepth,
        boolean ignoresTableNameCase,
        boolean roundsQuotients,
        boolean rollsUpNoRows,
        boolean derivesParameterTypes,
        long maxAllowedPacket,
        String blockEncryptionMode,
        NamedZones zones) {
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
                number(variable.apply(mariaDb ? "max_recursive_iterations" : "cte_max_recursion_depth", "1000")),
                !variable.apply("lower_case_table_names", "0").equals("0"),
                variable.apply("sideduck_source_rounds_quotients", "OFF").equals("ON"),
                variable.apply("sideduck_source_rolls_up_no_rows", "OFF").equals("ON"),
                false,
                number(variable.apply("max_allowed_packet", "67108864")),
                variable.apply("block_encryption_mode", "aes-128-ecb"),
                NamedZones.UNKNOWN);
    }

    public Syntax syntax() {
        return new Syntax(mariaDb, version, sqlMode);
    }

    /** Whether the source is MariaDB or a MySQL before 8.0, which share much that later versions changed. */
    public boolean isOlderOrMariaDb() {
        return mariaDb || version < 80000;
    }

    /** The collation that a character set has where none is named. */
    public Collation defaultCollation(String charset) {
        String name = charset.equals("utf8") ? "utf8mb3" : charset;
        if (name.equals("binary")) {
            return Collation.BINARY;
        } else if (name.startsWith("utf8") && mariaDb && version >= 110500) {
            return new Collation(name + "_uca1400_ai_ci");
        } else if (name.equals("utf8mb4") && !isOlderOrMariaDb()) {
            return new Collation("utf8mb4_0900_ai_ci");
        }
        return new Collation(name + (name.equals("latin1") ? "_swedish_ci" : "_general_ci"));
    }

    /** The settings under which a view's text is read. It is kept in the syntax of the default {@code sql_mode}. */
    public Settings forView(String viewDatabase, Collation viewCollation) {
        return with(viewDatabase, sqlMode.withDefaultSyntax(), viewCollation, false, zones);
    }

    /** A stored function keeps the mode and the collation that it was made with. */
    public Settings forRoutine(String routineDatabase, SqlMode routineMode, Collation routineCollation) {
        return with(routineDatabase, routineMode, routineCollation, false, zones);
    }

    /** The settings for a statement that was prepared through MySQL's protocol. */
    public Settings forPreparedStatement() {
        return with(database, sqlMode, collation, !mariaDb && version >= 80022, zones);
    }

    public Settings withZones(NamedZones named) {
        return with(database, sqlMode, collation, derivesParameterTypes, named);
    }

    private Settings with(
            @Nullable String newDatabase,
            SqlMode newMode,
            Collation newCollation,
            boolean derives,
            NamedZones newZones) {
        return new Settings(
                mariaDb,
                version,
                newDatabase,
                timeZone,
                newMode,
                newCollation,
                divPrecisionIncrement,
                groupConcatMaxLen,
                selectLimit,
                defaultWeekFormat,
                timeNames,
                maxRecursionDepth,
                ignoresTableNameCase,
                roundsQuotients,
                rollsUpNoRows,
                derives,
                maxAllowedPacket,
                blockEncryptionMode,
                newZones);
    }

    private static long number(String text) {
        return new BigInteger(text).min(BigInteger.valueOf(NO_LIMIT)).longValue();
    }
}
