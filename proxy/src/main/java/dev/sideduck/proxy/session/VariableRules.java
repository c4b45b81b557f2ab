package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.sql.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which values of which system variables Sideduck can honour. */
record VariableRules(@Nullable SourceServer source) {
    private static final int MAX_TEXT = 4096;
    private static final long YEAR_SECONDS = 31_536_000;
    private static final long MAX_INT = 0xFFFF_FFFFL;
    private static final BigInteger MAX_BIGINT = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);

    private static final List<String> ISOLATION_LEVELS =
            words("READ-UNCOMMITTED READ-COMMITTED REPEATABLE-READ SERIALIZABLE");

    /** In the order in which MySQL lists them. */
    private static final List<String> SQL_MODES = words("""
            REAL_AS_FLOAT PIPES_AS_CONCAT ANSI_QUOTES IGNORE_SPACE ONLY_FULL_GROUP_BY NO_UNSIGNED_SUBTRACTION
            NO_DIR_IN_CREATE ANSI NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES STRICT_TRANS_TABLES STRICT_ALL_TABLES
            NO_ZERO_IN_DATE NO_ZERO_DATE ALLOW_INVALID_DATES ERROR_FOR_DIVISION_BY_ZERO TRADITIONAL NO_AUTO_CREATE_USER
            HIGH_NOT_PRECEDENCE NO_ENGINE_SUBSTITUTION TIME_TRUNCATE_FRACTIONAL""");

    /** These govern writes, logs, locks or MySQL's optimizer, so no answer from the copy depends on them. */
    private static final Set<String> WITHOUT_EFFECT = Set.copyOf(words("""
            auto_increment_increment auto_increment_offset big_tables binlog_row_image bulk_insert_buffer_size
            character_set_server collation_server default_storage_engine default_tmp_storage_engine
            eq_range_index_dive_limit explicit_defaults_for_timestamp foreign_key_checks
            information_schema_stats_expiry innodb_lock_wait_timeout innodb_strict_mode interactive_timeout
            join_buffer_size lock_wait_timeout long_query_time max_heap_table_size max_join_size net_read_timeout
            optimizer_prune_level optimizer_search_depth optimizer_switch profiling query_cache_type
            range_optimizer_max_mem_size read_buffer_size read_rnd_buffer_size sort_buffer_size sql_big_selects
            sql_buffer_result sql_log_bin sql_notes sql_require_primary_key sql_safe_updates sql_warnings
            tmp_table_size unique_checks"""));

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }

    /** The value as SHOW VARIABLES will have it. */
    String check(String name, Value value, String present) {
        String text = text(name, value);
        return switch (name) {
            case "autocommit",
                    "transaction_read_only",
                    "tx_read_only",
                    Globals.FRESH,
                    Globals.MIXED,
                    Globals.LOOKUPS,
                    Globals.OWN_WRITES -> flag(name, text);
            case "transaction_isolation", "tx_isolation" -> choice(name, text, ISOLATION_LEVELS);
            case Globals.DIALECT -> choice(name, text, List.of("mysql", "duckdb"));
            case Globals.MAX_LAG, "max_statement_time" -> seconds(name, text, YEAR_SECONDS);
            case "timestamp" -> seconds(name, text, Integer.MAX_VALUE);
            case "time_zone" -> TimeZones.normalize(text, source);
            case "lc_time_names" -> locale(text);
            case "sql_mode" -> sqlMode(text);
            case "character_set_client", "character_set_connection" -> charset(text);
            case "character_set_results" ->
                text.isEmpty() || text.equalsIgnoreCase("binary") ? text.toLowerCase(Locale.ROOT) : charset(text);
            case "collation_connection" -> collation(text);
            case "sql_select_limit" -> integer(name, value, 0, MAX_BIGINT);
            case "group_concat_max_len" -> integer(name, value, 4, MAX_BIGINT);
            case "div_precision_increment" -> integer(name, value, 0, BigInteger.valueOf(30));
            case "default_week_format" -> integer(name, value, 0, BigInteger.valueOf(7));
            case "max_execution_time", "cte_max_recursion_depth", "max_recursive_iterations" ->
                integer(name, value, 0, BigInteger.valueOf(MAX_INT));
            case "wait_timeout", "net_write_timeout" -> integer(name, value, 1, BigInteger.valueOf(YEAR_SECONDS));
            case "session_track_schema", "session_track_state_change" -> flag(name, text);
            // Clients are not offered session tracking, so it is as if they had not asked for it at log-in.
            default -> name.startsWith("session_track_") ? text : other(name, text, present);
        };
    }

    Collation defaultCollation(String charset) {
        String name = charset(charset);
        Collation known = source == null ? null : source.defaultCollations().get(name);
        return known != null ? known : new Collation(name + (name.equals("latin1") ? "_swedish_ci" : "_general_ci"));
    }

    private static String other(String name, String text, String present) {
        boolean isFlag = (present.equals("ON") || present.equals("OFF")) && !name.equals("query_cache_type");
        String normal = isFlag ? flag(name, text) : text;
        if (normal.equalsIgnoreCase(present)) {
            return present;
        }
        if (!WITHOUT_EFFECT.contains(name)) {
            throw QueryException.notSupported("changing the variable '" + name + "'");
        }
        return normal;
    }

    private static String text(String name, Value value) {
        if (value instanceof Value.Text text && text.value().length() <= MAX_TEXT) {
            return text.value();
        } else if (value instanceof Value.Int integer) {
            return integer.value().toString();
        } else if (value instanceof Value.Decimal decimal) {
            return decimal.value().toPlainString();
        } else if (value instanceof Value.Real real) {
            return BigDecimal.valueOf(real.value()).toPlainString();
        } else if (value instanceof Value.Null && name.equals("character_set_results")) {
            return "";
        }
        throw wrong(name, value instanceof Value.Null ? "NULL" : "...");
    }

    private static String flag(String name, String text) {
        return switch (text.toUpperCase(Locale.ROOT)) {
            case "1", "ON", "TRUE" -> "ON";
            case "0", "OFF", "FALSE" -> "OFF";
            default -> throw wrong(name, text);
        };
    }

    private static String choice(String name, String text, List<String> choices) {
        return choices.stream()
                .filter(choice -> choice.equalsIgnoreCase(text) || text.equals(String.valueOf(choices.indexOf(choice))))
                .findFirst()
                .orElseThrow(() -> wrong(name, text));
    }

    /** MySQL moves a number that is out of range to the nearest end. */
    private static String integer(String name, Value value, long min, BigInteger max) {
        if (!(value instanceof Value.Int integer)) {
            throw wrong(name, text(name, value));
        }
        return integer.value().max(BigInteger.valueOf(min)).min(max).toString();
    }

    private static String seconds(String name, String text, long max) {
        if (!text.matches("\\d{1,12}(\\.\\d{1,30})?") || new BigDecimal(text).longValue() > max) {
            throw wrong(name, text);
        }
        return text;
    }

    private static String locale(String text) {
        Locale locale = Locale.forLanguageTag(text.replace('_', '-'));
        if (!text.matches("[a-zA-Z]{2}_[a-zA-Z]{2}")
                || !Arrays.asList(Locale.getISOLanguages()).contains(locale.getLanguage())) {
            throw new QueryException(ErrorCode.UNKNOWN_LOCALE, "Unknown locale: '" + text + "'");
        }
        return locale.toString();
    }

    private static String sqlMode(String text) {
        SqlMode mode = SqlMode.parse(text);
        for (String flag : mode.flags()) {
            if (!SQL_MODES.contains(flag)) {
                throw QueryException.notSupported("the sql_mode " + flag);
            }
        }
        return SQL_MODES.stream()
                .filter(flag -> mode.has(flag) || (flag.equals("NO_ENGINE_SUBSTITUTION") && mode.has("TRADITIONAL")))
                .collect(Collectors.joining(","));
    }

    private static String charset(String name) {
        return ClientCharset.named(name)
                .orElseThrow(() -> new QueryException(
                        ErrorCode.NOT_SUPPORTED,
                        "Sideduck does not support clients in the character set '" + name + "'; use utf8mb4"))
                .sqlName();
    }

    private String collation(String name) {
        Collation collation = new Collation(name.toLowerCase(Locale.ROOT));
        if (source != null && !source.collations().containsValue(collation)) {
            throw wrong("collation_connection", name);
        }
        charset(collation.charset());
        return collation.name();
    }

    private static QueryException wrong(String name, String text) {
        return new QueryException(
                ErrorCode.WRONG_VALUE, "Variable '" + name + "' can't be set to the value of '" + text + "'");
    }
}
