package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.mysql.Ok;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.Mentions;
import dev.sideduck.replicator.Catalog;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps a session and its connection to MySQL in step. The connection starts as a copy of the session. After that MySQL
 * has the truth, and reports each change of a system variable or of the default database. What a stored
 * program may have changed without a report is asked for before the copy answers again.
 */
final class SessionMirror {
    /** Changes that no answer from the copy depends on. */
    private static final Pattern IGNORED = Pattern.compile(
            "session_track_.*|statement_id|last_insert_id|identity|insert_id|gtid_next|last_gtid|in_transaction"
                    + "|rand_seed\\d|pseudo_thread_id|(character_set|collation)_database");

    private static final String TRACKING =
            "session_track_schema = ON, session_track_system_variables = '*', session_track_transaction_info = STATE";
    private static final List<String> ASKED =
            List.of(("session_track_system_variables character_set_client character_set_results "
                            + "collation_connection default_week_format div_precision_increment group_concat_max_len lc_time_names "
                            + "sql_auto_is_null sql_mode sql_select_limit time_zone")
                    .split(" ", -1));
    private static final byte[] ASK_VARIABLES =
            ("SELECT @@" + String.join(", @@", ASKED) + " LIMIT 1").getBytes(StandardCharsets.US_ASCII);
    /** Denied, unknown, or a broken view: errors that a temporary table cannot give. */
    private static final Set<Integer> NOT_TEMPORARY = Set.of(1044, 1049, 1142, 1143, 1146, 1356);
    /** Questions are sent without waiting for answers, but no more than the socket's buffer holds. */
    private static final int QUESTIONS_AT_ONCE = 32;

    private static final Pattern PLAIN_TEXT = Pattern.compile("[\\w,+:/=.-]*");

    private final SessionState session;
    private final Transactions transactions;

    /** Variables that MySQL's session has set to what the copy cannot honour. */
    private final Set<String> unhonoured = new HashSet<>();

    /** Whether a temporary table hides the table of that name, as far as MySQL was asked since the last statement. */
    private final Map<TableName, Boolean> hidden = new HashMap<>();

    private boolean variablesInDoubt;
    private boolean tablesLocked;

    SessionMirror(SessionState session, Transactions transactions) {
        this.session = session;
        this.transactions = transactions;
    }

    /** Whether MySQL's session is in a state in which no query means the same on the copy. */
    boolean hasDiverged() {
        return tablesLocked || !unhonoured.isEmpty();
    }

    /** Whether MySQL may split statements into other tokens than we do. */
    boolean lexesDifferently() {
        return unhonoured.contains("sql_mode") || unhonoured.contains("character_set_client");
    }

    /** Any statement can run a trigger, a function or a procedure. */
    void doubt() {
        hidden.clear();
        variablesInDoubt = true;
    }

    /** Whether a query of these names may mean something else on MySQL. Does not block. */
    boolean mayDiffer(Set<TableName> names) {
        return variablesInDoubt || hasDiverged() || replicated(names).anyMatch(name -> hidden.getOrDefault(name, true));
    }

    /** Asks MySQL for all that {@link #mayDiffer} does not know. */
    void ask(Backend mysql, Set<TableName> names) throws IOException, SQLException {
        List<TableName> tables =
                replicated(names).filter(name -> !hidden.containsKey(name)).toList();
        for (int from = 0; from < tables.size() || variablesInDoubt; from += QUESTIONS_AT_ONCE) {
            ask(mysql, tables.subList(from, Math.min(tables.size(), from + QUESTIONS_AT_ONCE)));
        }
    }

    private void ask(Backend mysql, List<TableName> tables) throws IOException, SQLException {
        for (TableName table : tables) {
            mysql.sendQuery(session.preferences().clientCharset().encode("SHOW CREATE TABLE " + table.quoted()));
        }
        if (variablesInDoubt) {
            mysql.sendQuery(ASK_VARIABLES);
        }
        for (TableName table : tables) {
            try {
                hidden.put(table, mysql.readFirstRow(this::observe).get(1).startsWith("CREATE TEMPORARY"));
            } catch (SQLException e) {
                hidden.put(table, !NOT_TEMPORARY.contains(e.getErrorCode()));
            }
        }
        if (variablesInDoubt) {
            variablesInDoubt = false;
            List<String> values = mysql.readFirstRow(this::observe);
            for (int i = 1; i < ASKED.size(); i++) {
                String present = session.variables().text(ASKED.get(i));
                if (!values.get(i).equals(present.equals("OFF") ? "0" : present)) {
                    adopt(ASKED.get(i), values.get(i));
                }
            }
            if (!values.get(0).equals("*")) {
                observe(mysql.execute(("SET " + TRACKING).getBytes(StandardCharsets.US_ASCII)));
            }
        }
    }

    private Stream<TableName> replicated(Set<TableName> names) {
        Catalog catalog = session.catalog();
        return names.stream()
                .filter(name ->
                        catalog.tables().containsKey(name) || catalog.views().containsKey(name));
    }

    /** The statements, in UTF-8, that make a new connection like the session. The last sets its character set. */
    List<String> opening() {
        List<String> statements = new ArrayList<>();
        String database = session.database();
        if (database != null) {
            statements.add("USE " + TableName.quote(database));
        }

        List<String> assignments = new ArrayList<>(List.of("autocommit = DEFAULT"));
        session.userVariables()
                .all()
                .forEach((name, value) -> assignments.add("@" + TableName.quote(name) + " = " + literal(value)));
        session.variables().changed().forEach((name, text) -> {
            if (!Mentions.isOwnVariable(name)) {
                assignments.add("@@session." + name + " = " + systemLiteral(SystemVariables.typed(name, text)));
            }
        });
        // The client's idle time is watched here, as MySQL sees only part of what the client does.
        assignments.add("wait_timeout = 31536000, " + TRACKING);
        statements.add("SET " + String.join(", ", assignments));
        return statements;
    }

    /** The statements that move the session's transaction, or what was asked for its next one, to MySQL. */
    List<String> handOver() {
        Transactions.Characteristics asked = transactions.characteristics();
        SystemVariables variables = session.variables();
        List<String> statements = new ArrayList<>();
        String isolation = asked.isolation();
        if (isolation != null && !isolation.equals(variables.text(SystemVariables.ISOLATION))) {
            statements.add("SET TRANSACTION ISOLATION LEVEL " + isolation.replace('-', ' '));
        }
        if (transactions.isReadOnly() != variables.isOn(SystemVariables.READ_ONLY)) {
            statements.add("SET TRANSACTION READ " + (transactions.isReadOnly() ? "ONLY" : "WRITE"));
        }
        if (transactions.isOpen()) {
            statements.add(
                    transactions.hasReadSnapshot()
                            ? "START TRANSACTION WITH CONSISTENT SNAPSHOT"
                            : "START TRANSACTION");
            transactions.savepoints().forEach(name -> statements.add("SAVEPOINT " + TableName.quote(name)));
        }
        return statements;
    }

    /** Takes over the changes that MySQL reports. */
    void observe(Ok ok) {
        if (ok.database() != null) {
            session.database(ok.database().isEmpty() ? null : ok.database());
        }
        if (ok.transaction() != null) {
            tablesLocked = ok.transaction().endsWith("L");
        }
        boolean wasAutocommit = session.preferences().autocommit();
        ok.variables().keySet().stream()
                .filter(name -> !IGNORED.matcher(name).matches())
                // Setting a character set resets its collation, so collations come last.
                .sorted()
                .forEach(name -> adopt(name, String.valueOf(ok.variables().get(name))));
        if (!wasAutocommit && session.preferences().autocommit()) {
            transactions.close();
        }
    }

    private void adopt(String name, String text) {
        try {
            session.variables().set(name, SystemVariables.typed(name, text));
            unhonoured.remove(name);
        } catch (QueryException refused) {
            unhonoured.add(name);
        }
    }

    static String systemLiteral(Value value) {
        return value instanceof Value.Text text
                        && PLAIN_TEXT.matcher(text.value()).matches()
                ? "'" + text.value() + "'"
                : literal(value);
    }

    /** Text is written in hex, which means the same under every sql_mode. */
    private static String literal(Value value) {
        if (value instanceof Value.Int integer) {
            return integer.unsigned()
                    ? "CAST(" + integer.value() + " AS UNSIGNED)"
                    : integer.value().toString();
        } else if (value instanceof Value.Decimal decimal) {
            return decimal.value().toPlainString();
        } else if (value instanceof Value.Real real) {
            String digits = Double.toString(real.value());
            return digits.contains("E") ? digits : digits + "E0";
        } else if (value instanceof Value.Bytes bytes) {
            return "x'" + bytes.hex() + "'";
        }
        return value instanceof Value.Text text
                ? "_utf8mb4 x'" + HexFormat.of().formatHex(text.value().getBytes(StandardCharsets.UTF_8)) + "'"
                : "NULL";
    }
}
