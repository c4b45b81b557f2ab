package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.statement.LocalStatements;
import dev.sideduck.replicator.StoredTable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which of one session's statements go to MySQL. A null reason keeps a statement here. Never blocks. */
record Router(Session session, LocalStatements local, SessionMirror mirror) {
    private static final String TO_MYSQL = "ROUTE_MYSQL";
    private static final String TO_DUCKDB = "ROUTE_DUCKDB";

    /** What the session's connection to MySQL is doing. */
    record State(boolean connected, boolean inTransaction, boolean ranLastStatement) {}

    @Nullable
    Reason reasonFor(Statement statement, State state) {
        if (staysHere(statement)) {
            return null;
        }
        if (statement.hints().contains(TO_MYSQL)) {
            return Reason.HINT;
        }
        return switch (statement.kind()) {
            case WRITE -> Reason.WRITE;
            case LOCKING_READ -> Reason.LOCKING_READ;
            case READ -> forRead(statement, state);
            case OTHER -> forOther(statement, state);
        };
    }

    /** Why a statement that failed here is to be tried on MySQL, which has the last word on errors too. */
    @Nullable
    Reason reasonAfter(Statement statement, QueryException failure) {
        ErrorCode code = failure.code();
        boolean deniedToUser = code.category() == ErrorCode.Category.DENIED && code != ErrorCode.READ_ONLY;
        if (staysHere(statement) || deniedToUser || code == ErrorCode.INTERRUPTED || code == ErrorCode.SHUTTING_DOWN) {
            return null;
        }
        return switch (code) {
            case READ_ONLY -> Reason.WRITE;
            case UNKNOWN_TABLE, UNKNOWN_COLUMN, UNKNOWN_DATABASE, NOT_READY, NOT_REPLICATED -> Reason.NOT_REPLICATED;
            case WRITES_PENDING -> Reason.OWN_WRITES;
            case MIXED_COMMITS -> Reason.MIXED_COMMITS;
            case TOO_STALE -> Reason.LAG;
            case TIMED_OUT -> failure.getCause() instanceof TimeoutException ? Reason.LAG : null;
            case TRANSACTION_IN_PROGRESS, UNKNOWN_SAVEPOINT -> null;
            default -> code.category() == ErrorCode.Category.USER ? Reason.UNSUPPORTED : Reason.UNAVAILABLE;
        };
    }

    /** Whether the statement is Sideduck's own business, or was told to stay. */
    boolean staysHere(Statement statement) {
        String verb = LocalStatements.verb(statement);
        boolean ownQuery = session.preferences().options().dialect() == Dialect.DUCKDB
                && (local.isQuery(statement) || verb.equals("EXPLAIN"));
        return ownQuery || verb.equals("KILL") || statement.hints().contains(TO_DUCKDB) || namesOwnVariable(statement);
    }

    /** Session tracking counts as our own, since the mirror depends on it. */
    static boolean namesOwnVariable(Statement statement) {
        String verb = LocalStatements.verb(statement);
        boolean showsVariables = verb.equals("SHOW") && any(statement, token -> token.is("VARIABLES"));
        return any(statement, token -> {
            boolean variable = token.type() == Token.Type.SYSTEM_VARIABLE
                    || (verb.equals("SET") && token.isName())
                    || (showsVariables && token.type() == Token.Type.STRING);
            String name = variable ? token.text().toLowerCase(Locale.ROOT).replaceFirst("^\\w+\\.", "") : "";
            return name.startsWith(verb.equals("SHOW") ? "sideduck" : Globals.OWN_PREFIX)
                    || (verb.equals("SET") && name.startsWith("session_track_"));
        });
    }

    /** Whether a statement that stays here would also read or set what MySQL now holds for the session. */
    boolean straddles(Statement statement) {
        if (!staysHere(statement)
                || (session.preferences().options().dialect() == Dialect.DUCKDB && local.isQuery(statement))) {
            return false;
        }
        List<Token> tokens = statement.tokens().list();
        long others = !LocalStatements.verb(statement).equals("SET")
                ? 0
                : 1
                        + tokens.stream().filter(token -> token.is(",")).count()
                        - tokens.stream()
                                .filter(token ->
                                        token.text().toLowerCase(Locale.ROOT).contains(Globals.OWN_PREFIX))
                                .count();
        return others > 0
                || any(statement, token -> token.type() == Token.Type.USER_VARIABLE || token.is("LAST_INSERT_ID"));
    }

    /** Every table that a query may name, by its name in the catalog. */
    Set<TableName> possibleTables(Statement statement) {
        SourceServer source = session.catalog().source();
        Set<TableName> names = statement.possibleTables(session.settings());
        return source == null || !source.ignoresTableNameCase()
                ? names
                : names.stream()
                        .map(name ->
                                new TableName(source.trackedName(name.database()), source.trackedName(name.table())))
                        .collect(Collectors.toSet());
    }

    private @Nullable Reason forRead(Statement statement, State state) {
        if (state.connected() && any(statement, token -> readsState(token, state))) {
            return Reason.SESSION_STATE;
        }
        if (local.constant(statement) != null) {
            return null;
        }
        if (state.inTransaction()
                || (local.transactions().isInside() && !local.transactions().isReadOnly())) {
            return Reason.TRANSACTION;
        }
        if (mirror.hasDiverged()) {
            return Reason.SESSION_STATE;
        }
        Set<TableName> names = possibleTables(statement);
        if (seesAllMetadata()
                && names.stream().anyMatch(name -> name.database().equalsIgnoreCase(Session.INFORMATION_SCHEMA))) {
            return Reason.METADATA;
        }
        boolean missesColumns = names.stream()
                .flatMap(name -> Stream.ofNullable(session.catalog().tables().get(name)))
                .anyMatch(StoredTable::omitsColumns);
        return missesColumns && usesAllColumns(statement) ? Reason.NOT_REPLICATED : null;
    }

    private boolean readsState(Token token, State state) {
        return token.type() == Token.Type.USER_VARIABLE
                || token.type() == Token.Type.SYSTEM_VARIABLE
                || token.is("LAST_INSERT_ID")
                || (state.ranLastStatement() && (token.is("ROW_COUNT") || token.is("FOUND_ROWS")))
                || mirror.mayBeTemporary(token);
    }

    private @Nullable Reason forOther(Statement statement, State state) {
        List<Token> tokens = statement.tokens().list();
        Token second = tokens.size() > 1 ? tokens.get(1) : null;
        boolean onMySql = state.inTransaction() || mirror.hasDiverged();
        return switch (LocalStatements.verb(statement)) {
            case "SET" ->
                onMySql || (state.connected() && second != null && !second.is("TRANSACTION"))
                        ? Reason.SESSION_STATE
                        : null;
            case "USE", "UNLOCK" -> state.connected() ? Reason.SESSION_STATE : null;
            case "DO" -> Reason.SESSION_STATE;
            case "BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE" -> onMySql ? Reason.TRANSACTION : null;
            case "START" -> onMySql || needsSnapshotNow(statement) ? Reason.TRANSACTION : null;
            case "SHOW" -> forShow(statement, second, state);
            case "DESC", "DESCRIBE", "EXPLAIN" -> seesAllMetadata() ? Reason.METADATA : null;
            default -> null;
        };
    }

    private @Nullable Reason forShow(Statement statement, @Nullable Token subject, State state) {
        if (subject == null
                || subject.is("REPLICA")
                || subject.is("SLAVE")
                || any(statement, t -> t.is("PROCESSLIST"))) {
            return null;
        }
        if (subject.is("WARNINGS") || subject.is("ERRORS") || subject.is("COUNT")) {
            return state.ranLastStatement() ? Reason.SESSION_STATE : null;
        }
        return seesAllMetadata() && (state.connected() || !any(statement, t -> t.is("VARIABLES")))
                ? Reason.METADATA
                : null;
    }

    private boolean needsSnapshotNow(Statement statement) {
        boolean readOnly = any(statement, token -> token.is("ONLY"))
                || (local.transactions().isReadOnly() && !any(statement, token -> token.is("WRITE")));
        return !readOnly && any(statement, token -> token.is("CONSISTENT"));
    }

    private boolean seesAllMetadata() {
        return session.client().user().readsEverything();
    }

    private static boolean usesAllColumns(Statement statement) {
        List<Token> tokens = statement.tokens().list();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean star = token.is("*")
                    && (i + 1 == tokens.size()
                            || tokens.get(i + 1).is(",")
                            || tokens.get(i + 1).is("FROM"));
            if (star || token.is("TABLE") || token.is("NATURAL")) {
                return true;
            }
        }
        return false;
    }

    static boolean any(Statement statement, Predicate<Token> test) {
        for (Token token : statement.tokens().list()) {
            if (test.test(token)) {
                return true;
            }
        }
        return false;
    }
}
