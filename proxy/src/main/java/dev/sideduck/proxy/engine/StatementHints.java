package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.sql.parse.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Applies a query's SET_VAR and MAX_EXECUTION_TIME hints. */
final class StatementHints {
    /** Those that can change an answer, of the variables that MySQL takes in SET_VAR. It ignores a hint for any other. */
    private static final Set<String> VARIABLES = TokenCursor.words("cte_max_recursion_depth div_precision_increment "
            + "group_concat_max_len max_execution_time max_sort_length sql_auto_is_null sql_mode sql_select_limit "
            + "time_zone timestamp windowing_use_high_precision");

    private static final int ZONE_HINT_SINCE = 80017;

    private StatementHints() {}

    static <T> T during(Statement query, SessionState session, Function<QueryOptions, T> action) {
        Map<String, String> before = session.variables().changed();
        try {
            Map<String, String> hints = query.variableHints();
            hints.forEach((name, text) -> set(session, name, text));
            long millis = query.maxExecutionTime().orElse(0);
            if (millis == 0 && hints.containsKey("max_execution_time")) {
                millis = Long.parseLong(session.variables().text("max_execution_time"));
            }
            QueryOptions options = session.options();
            Duration limit = Duration.ofMillis(millis);
            // A hint replaces the session's limit, but cannot lengthen that of a request.
            boolean outranked = session.servesOneRequest()
                    && options.timeout() != null
                    && options.timeout().compareTo(limit) < 0;
            return action.apply(millis == 0 || outranked ? options : options.withTimeout(limit));
        } finally {
            session.variables().restore(before);
        }
    }

    private static void set(SessionState session, String name, String text) {
        if (!VARIABLES.contains(name)
                || (name.equals("time_zone") && session.settings().version() < ZONE_HINT_SINCE)) {
            return;
        }
        if (name.equals("sql_mode")
                && (changesSyntax(session.settings().sqlMode()) || changesSyntax(SqlMode.parse(text)))) {
            throw QueryException.notSupported("a hint for sql_mode together with a mode that changes the syntax");
        }
        try {
            session.variables().set(name, SystemVariables.typed(name, text));
        } catch (QueryException e) {
            // MySQL only warns of a wrong value.
            if (e.code() == ErrorCode.NOT_SUPPORTED) {
                throw e;
            }
        }
    }

    private static boolean changesSyntax(SqlMode mode) {
        return !mode.equals(mode.withDefaultSyntax());
    }
}
