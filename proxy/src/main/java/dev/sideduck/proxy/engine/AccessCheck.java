package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.statement.Assignment;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.statement.ShowSubject;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps users within their rights on MySQL, where all share one account. For one who is limited to some tables it does not
 * rely on our parser's idea of a query: no word of the statement may be the name of another table, a view, a stored
 * routine or an excluded column. For a read-only user, MySQL's own read-only mode stops what a function would write.
 */
record AccessCheck(SessionState session, RemoteSession remote) {
    private static final int MAX_NAMES = 5000;
    private static final Set<String> FORBIDDEN_WORDS = Set.of("OUTFILE", "DUMPFILE", "LOAD_FILE");
    /** Comments that a server may read differently from our lexer. */
    private static final Pattern ACTIVE_COMMENT = Pattern.compile("/\\*M?!|/\\*\\+(?![\\w\\s(),.@=]*+\\*/)|\\x00");

    /** Whether any statement of this kind may go to MySQL for the user. */
    static boolean allowsKind(User user, ClientStatement body) {
        if (user.forwardsUnchecked()) {
            return true;
        } else if (body instanceof ClientStatement.Write write) {
            return write.onlyRows() && !user.readOnly();
        } else if (body instanceof ClientStatement.LockingRead) {
            return !user.readOnly();
        } else if (body instanceof ClientStatement.Begin begin) {
            return !user.readOnly() || !Objects.equals(begin.readOnly(), false);
        } else if (body instanceof ClientStatement.Explain explain) {
            return user.readsEverything() && explain.subject().body() instanceof ClientStatement.Read;
        } else if (body instanceof ClientStatement.Scoped scoped) {
            return user.readsEverything()
                    && scoped.subject().body() instanceof ClientStatement.Read
                    && scoped.variables().assignments().stream()
                            .allMatch(item -> item instanceof Assignment.ToSystem system
                                    && system.variable().name().equals("max_statement_time"));
        } else if (body instanceof ClientStatement.Show show) {
            return user.readsEverything()
                    || show.subject() == ShowSubject.WARNINGS
                    || show.subject() == ShowSubject.NO_WARNINGS;
        }
        return body instanceof ClientStatement.Read
                || body instanceof ClientStatement.SetVariables
                || body instanceof ClientStatement.Evaluate
                || body instanceof ClientStatement.Use
                || body instanceof ClientStatement.End
                || body instanceof ClientStatement.Save
                || body instanceof ClientStatement.ReturnTo;
    }

    static boolean hasActiveComment(String sql) {
        return sql.contains("/*") && ACTIVE_COMMENT.matcher(sql).find();
    }

    void check(ParsedStatement statement) {
        if (user().forwardsUnchecked()) {
            return;
        }
        if (remote.lexesDifferently()) {
            throw denied("statements under this sql_mode or character set");
        }
        checkAsRead(statement);
        if (!statement.settings().equals(session.settings())) {
            // It was prepared earlier, and MySQL may be about to read it for the first time.
            checkAsRead(ParsedStatement.of(statement.sql(), session.settings(), false));
            checkAsRead(ParsedStatement.of(
                    statement.sql(), session.inDatabase(statement.settings().database(), session::settings), false));
        }
    }

    private void checkAsRead(ParsedStatement statement) {
        if (!allowsKind(user(), statement.body())) {
            throw denied("this kind of statement");
        }
        checkTokens(statement.source().tokens());
        if (statement.body() instanceof ClientStatement.Use use && !user().mayUse(use.database())) {
            session.checkDatabase(use.database());
        }
        if (!user().readsEverything()) {
            checkNames(statement);
        }
    }

    private void checkNames(ParsedStatement statement) {
        Set<TableName> names = statement.mentions().tables();
        if (names.size() > MAX_NAMES) {
            throw denied("a statement with more than " + MAX_NAMES + " names");
        }
        if (names.stream()
                .anyMatch(name -> SourceServer.isSystemDatabase(name.database().toLowerCase(Locale.ROOT)))) {
            throw denied("a statement on a system database");
        }
        for (RemoteSession.NamedObject object : remote.lookUp(names)) {
            if (!object.table() || !user().mayRead(tracked(object.name()))) {
                throw denied("a statement that names '" + object.name()
                        + "' (if that is a column, put its table in front of it)");
            }
            checkColumns(statement, object.name());
        }
    }

    private void checkColumns(ParsedStatement statement, TableName table) {
        Set<String> excluded = remote.excludedColumns(tracked(table)).stream()
                .map(AccessCheck::fold)
                .collect(Collectors.toSet());
        if (!excluded.isEmpty()
                && (statement.mentions().allColumns()
                        || statement.source().tokens().list().stream()
                                .anyMatch(token -> token.isName() && excluded.contains(fold(token.text()))))) {
            throw denied(
                    "a statement that may use an excluded column of '" + table + "'; list the other columns by name");
        }
    }

    /** Names that MySQL may take for the same come out equal. */
    private static String fold(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "")
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT);
    }

    private void checkTokens(Tokens tokens) {
        int end = 0;
        for (Token token : tokens.list()) {
            checkGap(tokens.sql(), end, token.start());
            // Old versions read ".t" as a table of the default database.
            if (token.is(";")
                    || (token.is(".") && token.start() > end)
                    || (token.isName() && FORBIDDEN_WORDS.contains(token.text().toUpperCase(Locale.ROOT)))) {
                throw denied("a statement with '" + token.text() + "' there");
            }
            end = token.end();
        }
        checkGap(tokens.sql(), end, tokens.sql().length());
    }

    private void checkGap(String sql, int from, int to) {
        if (to > from && ACTIVE_COMMENT.matcher(sql).region(from, to).find()) {
            throw denied("a statement with a versioned comment, or with quotes in a hint");
        }
    }

    private TableName tracked(TableName name) {
        SourceServer source = session.catalog().source();
        return source == null
                ? name
                : new TableName(source.trackedName(name.database()), source.trackedName(name.table()));
    }

    private User user() {
        return session.client().user();
    }

    private QueryException denied(String what) {
        return new QueryException(
                ErrorCode.TABLE_DENIED,
                "Command denied to user '" + user() + "', who is "
                        + (user().readOnly() ? "read-only" : "limited to some tables") + ": Sideduck does not forward "
                        + what);
    }
}
