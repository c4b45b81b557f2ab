package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.statement.LocalStatements;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Keeps a user who is limited to some tables within them on MySQL, where all users share one account. It does not rely
 * on parsing: no word of the statement may be the name of another table, a view or a stored routine.
 */
record AccessCheck(Session session, Forwarding forwarding) {
    private static final int MAX_NAMES = 5000;
    private static final Set<String> VERBS = Set.of(
            "SELECT",
            "WITH",
            "TABLE",
            "VALUES",
            "INSERT",
            "REPLACE",
            "UPDATE",
            "DELETE",
            "SET",
            "USE",
            "BEGIN",
            "COMMIT",
            "ROLLBACK",
            "SAVEPOINT",
            "RELEASE");
    private static final Set<String> FORBIDDEN_WORDS = Set.of("OUTFILE", "DUMPFILE", "LOAD_FILE");
    private static final Set<String> FORBIDDEN_IN_SET =
            Set.of("GLOBAL", "PERSIST", "PERSIST_ONLY", "PASSWORD", "ROLE", "STATEMENT", "RESOURCE", "AUTHORIZATION");

    /** Comments that a server may read differently from our lexer. */
    private static final Pattern ACTIVE_COMMENT = Pattern.compile("/\\*M?!|/\\*\\+(?![\\w\\s(),.@=]*+\\*/)|\\x00");

    void check(Statement statement) {
        if (session.client().user().readsEverything()) {
            return;
        }
        checkForm(statement);
        Set<TableName> names = statement.possibleTables(session.settings());
        if (names.size() > MAX_NAMES) {
            throw denied("a statement with more than " + MAX_NAMES + " names");
        }
        if (names.stream()
                .anyMatch(name -> SourceServer.isSystemDatabase(name.database().toLowerCase(Locale.ROOT)))) {
            throw denied("a statement on a system database");
        }
        try {
            for (Dictionary.Entry entry : forwarding.dictionary().find(names)) {
                if (!entry.table() || !session.client().user().mayRead(tracked(entry.name()))) {
                    throw denied("a statement that names '" + entry.name()
                            + "' (if that is a column, put its table in front of it)");
                }
            }
        } catch (SQLException e) {
            throw forwarding.unreachable(e);
        }
    }

    private void checkForm(Statement statement) {
        List<Token> tokens = statement.tokens().list();
        String verb = LocalStatements.verb(statement);
        String second = tokens.size() > 1 ? tokens.get(1).text().toUpperCase(Locale.ROOT) : "";
        boolean allowed = VERBS.contains(verb)
                || statement.kind() == Statement.Kind.READ
                || (verb.equals("START") && second.equals("TRANSACTION"))
                || (verb.equals("SHOW") && (second.equals("WARNINGS") || second.equals("ERRORS")));
        if (!allowed || (verb.equals("BEGIN") && !second.isEmpty() && !second.equals("WORK"))) {
            throw denied("this kind of statement");
        }
        int end = 0;
        for (Token token : tokens) {
            checkGap(statement, end, token.start());
            // Old versions read ".t" as a table of the default database.
            if (token.is(";") || (token.is(".") && token.start() > end) || isForbidden(token, verb)) {
                throw denied("a statement with '" + token.text() + "' there");
            }
            end = token.end();
        }
        checkGap(statement, end, statement.tokens().sql().length());
        if (verb.equals("USE")
                && tokens.size() > 1
                && !session.client().user().mayUse(tokens.get(1).text())) {
            session.checkDatabase(tokens.get(1).text());
        }
    }

    private static boolean isForbidden(Token token, String verb) {
        String word = token.text().toUpperCase(Locale.ROOT);
        if (token.type() == Token.Type.SYSTEM_VARIABLE) {
            return verb.equals("SET") && (word.startsWith("GLOBAL.") || word.startsWith("PERSIST"));
        }
        return token.isName()
                && (FORBIDDEN_WORDS.contains(word) || (verb.equals("SET") && FORBIDDEN_IN_SET.contains(word)));
    }

    private void checkGap(Statement statement, int from, int to) {
        if (to > from
                && ACTIVE_COMMENT
                        .matcher(statement.tokens().sql())
                        .region(from, to)
                        .find()) {
            throw denied("a statement with a versioned comment, or with quotes in a hint");
        }
    }

    private TableName tracked(TableName name) {
        SourceServer source = session.catalog().source();
        return source == null
                ? name
                : new TableName(source.trackedName(name.database()), source.trackedName(name.table()));
    }

    QueryException denied(String what) {
        return new QueryException(
                ErrorCode.TABLE_DENIED,
                "Command denied to user '" + session.client().user()
                        + "', who is limited to some tables: Sideduck does " + "not forward " + what);
    }
}
