package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.protocol.mysql.Ok;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.Mentions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Keeps a session and its connection to MySQL in step. The connection starts as a copy of the session. After that MySQL
 * has the truth, and reports each change of a system variable or of the default database.
 */
final class SessionMirror {
    /** Changes that no answer from the copy depends on. */
    private static final Pattern IGNORED = Pattern.compile(
            "session_track_.*|statement_id|last_insert_id|identity|insert_id|gtid_next|last_gtid|in_transaction"
                    + "|rand_seed\\d|pseudo_thread_id|(character_set|collation)_database");

    private static final int LONGEST_TABLE_CLAUSE = 6;
    private static final Pattern PLAIN_TEXT = Pattern.compile("[\\w,+:/=.-]*");

    private final SessionState session;
    private final Transactions transactions;

    /** Variables that MySQL's session has set to what the copy cannot honour. */
    private final Set<String> unhonoured = new HashSet<>();

    private final Set<String> temporaryTables = new HashSet<>();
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

    boolean mayBeTemporary(Token token) {
        return !temporaryTables.isEmpty()
                && token.isName()
                && temporaryTables.contains(token.text().toLowerCase(Locale.ROOT));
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
        assignments.add("wait_timeout = 31536000, session_track_schema = ON, session_track_system_variables = '*'");
        statements.add("SET " + String.join(", ", assignments));
        return statements;
    }

    /** The statements that move the session's transaction, or what was asked for its next one, to MySQL. */
    List<String> handOver(boolean openOnMySql) {
        if (openOnMySql) {
            // Only a query that was told to stay can have opened one here, and starting another would commit MySQL's.
            transactions.close();
            return List.of();
        }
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
            statements.add("START TRANSACTION");
            transactions.savepoints().forEach(name -> statements.add("SAVEPOINT " + TableName.quote(name)));
        }
        transactions.close();
        return statements;
    }

    /** Takes over the changes that MySQL reports. */
    void observe(Ok ok) {
        if (ok.database() != null) {
            session.database(ok.database().isEmpty() ? null : ok.database());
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

    /** Notes the changes that MySQL does not report. */
    void observe(Statement statement) {
        List<Token> tokens = statement.tokens().list();
        for (int i = 0; i + 1 < tokens.size(); i++) {
            Token token = tokens.get(i);
            Token next = tokens.get(i + 1);
            if ((token.is("LOCK") || token.is("UNLOCK")) && (next.is("TABLE") || next.is("TABLES"))) {
                tablesLocked = token.is("LOCK");
            } else if (token.is("TEMPORARY") && next.is("TABLE")) {
                // The name is among the next few words, after IF NOT EXISTS and a database.
                tokens.subList(i + 2, Math.min(tokens.size(), i + 2 + LONGEST_TABLE_CLAUSE)).stream()
                        .takeWhile(part -> !part.is("(") && !part.is("LIKE") && !part.is("AS") && !part.is("SELECT"))
                        .filter(part -> part.isName() && !part.is("IF") && !part.is("NOT") && !part.is("EXISTS"))
                        .forEach(name -> temporaryTables.add(name.text().toLowerCase(Locale.ROOT)));
            }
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

    private static String systemLiteral(Value value) {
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
