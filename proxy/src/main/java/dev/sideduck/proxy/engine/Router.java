package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.statement.Assignment;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ClientStatement.Read;
import dev.sideduck.proxy.statement.Mentions;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.statement.ShowSubject;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which statements go to MySQL. A null reason keeps a statement here.
 *
 * @param omitsColumns whether the copy of a table lacks some of its columns
 * @param usesTemporary whether a statement makes a temporary table, or may name one that is on the copy
 */
record Router(User user, Set<Fact> facts, Predicate<TableName> omitsColumns, Predicate<ParsedStatement> usesTemporary) {
    private static final String TO_MYSQL = "ROUTE_MYSQL";
    private static final String TO_DUCKDB = "ROUTE_DUCKDB";

    /** What may be true of a session. */
    enum Fact {
        /** It has a connection to MySQL, which holds its variables from then on. */
        CONNECTED,
        TRANSACTION_ON_MYSQL,
        /** See {@link RemoteSession#hasDiverged}. */
        DIVERGED,
        LAST_STATEMENT_ON_MYSQL,
        LAST_QUERY_ON_MYSQL,
        /** A query would be part of a transaction that outlasts it. */
        IN_TRANSACTION,
        /** The open transaction, or else the next, is read-only. */
        READ_ONLY
    }

    @Nullable
    Reason reasonFor(ParsedStatement statement) {
        ClientStatement body = statement.subject().body();
        if (staysHere(statement)) {
            return null;
        } else if (body instanceof ClientStatement.Batch) {
            return Reason.SEVERAL;
        } else if (statement.source().hints().contains(TO_MYSQL)) {
            return Reason.HINT;
        } else if (body instanceof Read read) {
            return forRead(read, statement.mentions());
        } else if (body instanceof ClientStatement.Write) {
            return Reason.WRITE;
        } else if (body instanceof ClientStatement.LockingRead) {
            return Reason.LOCKING_READ;
        } else if (body instanceof ClientStatement.Show show) {
            return forShow(show.subject());
        } else if (body instanceof ClientStatement.Begin begin) {
            boolean readOnly = user.readOnly() || Objects.requireNonNullElse(begin.readOnly(), has(Fact.READ_ONLY));
            return when(isOnMySql() || (begin.snapshotNow() && !readOnly), Reason.TRANSACTION);
        } else if (body instanceof ClientStatement.End
                || body instanceof ClientStatement.Save
                || body instanceof ClientStatement.ReturnTo) {
            return when(isOnMySql(), Reason.TRANSACTION);
        }
        return when(changesMySqlSession(body), Reason.SESSION_STATE);
    }

    /**
     * Whether a query that has no reason to go to MySQL may go there all the same, if an index serves it. A transaction
     * keeps to its snapshot, and MySQL knows nothing of a user's limits.
     */
    boolean mayLookUp(ParsedStatement statement) {
        return statement.body() instanceof Read read
                && read.into().isEmpty()
                && !read.calculatesFoundRows()
                && read.constants().isEmpty()
                && user.readsEverything()
                && !has(Fact.IN_TRANSACTION)
                && !staysHere(statement)
                && statement.sql().length() <= Engine.SHORT_STATEMENT
                // MySQL might read a versioned comment or a hint in a way that we have not checked.
                && !AccessCheck.hasActiveComment(statement.sql());
    }

    /** Why a statement that failed here is to be tried on MySQL, which has the last word on errors too. */
    @Nullable
    Reason reasonAfter(ParsedStatement statement, QueryException failure) {
        ErrorCode code = failure.code();
        if (staysHere(statement) || !AccessCheck.allowsKind(user, statement.body())) {
            return null;
        }
        return switch (code) {
            case READ_ONLY -> Reason.WRITE;
            case UNKNOWN_TABLE, UNKNOWN_COLUMN, UNKNOWN_DATABASE, NOT_READY, NOT_REPLICATED -> Reason.NOT_REPLICATED;
            case WRITES_PENDING -> Reason.OWN_WRITES;
            case MIXED_COMMITS -> Reason.MIXED_COMMITS;
            case TOO_STALE -> Reason.LAG;
            case TIMED_OUT -> when(failure.getCause() instanceof TimeoutException, Reason.LAG);
            case INTERRUPTED, SHUTTING_DOWN, TRANSACTION_IN_PROGRESS, UNKNOWN_SAVEPOINT -> null;
            default ->
                switch (code.category()) {
                    case DENIED -> null;
                    case USER -> Reason.UNSUPPORTED;
                    case TIMEOUT, UNAVAILABLE, INTERNAL -> Reason.UNAVAILABLE;
                };
        };
    }

    /** Whether the statement is Sideduck's own business, or was told to stay. */
    boolean staysHere(ParsedStatement statement) {
        ClientStatement body = statement.subject().body();
        return isDuckDbQuery(body)
                || body instanceof ClientStatement.KillConnection
                // MySQL would run text that was never checked.
                || (body instanceof ClientStatement.Named && !user.forwardsUnchecked())
                || (user.readOnly()
                        && (body instanceof ClientStatement.Write || body instanceof ClientStatement.LockingRead))
                || needsTemporary(statement)
                || statement.source().hints().contains(TO_DUCKDB)
                || statement.mentions().ownVariables() > 0;
    }

    /** A user who can forward anything has temporary tables on MySQL, where any statement can use them. */
    private boolean needsTemporary(ParsedStatement statement) {
        return !user.forwardsUnchecked() && usesTemporary.test(statement.subject());
    }

    boolean isTornByTemporary(ParsedStatement statement) {
        return needsTemporary(statement)
                && (isOnMySql() || statement.source().hints().contains(TO_MYSQL));
    }

    /** Whether a statement that stays here would also read or set what MySQL now holds for the session. */
    boolean straddles(ParsedStatement statement) {
        if (!has(Fact.CONNECTED) || !staysHere(statement) || isDuckDbQuery(statement.body())) {
            return false;
        }
        return statement.mentions().userState()
                || (statement.body() instanceof ClientStatement.SetVariables set
                        && set.assignments().size() > statement.mentions().ownVariables());
    }

    private static boolean isDuckDbQuery(ClientStatement body) {
        return body instanceof Read read && read.duckDb();
    }

    private @Nullable Reason forRead(Read read, Mentions mentions) {
        if ((has(Fact.CONNECTED) && (mentions.userState() || mentions.systemVariables()))
                || (has(Fact.LAST_STATEMENT_ON_MYSQL) && mentions.rowCount())
                || (has(Fact.LAST_QUERY_ON_MYSQL) && mentions.foundRows())) {
            return Reason.SESSION_STATE;
        } else if (!read.constants().isEmpty()) {
            return null;
        } else if (has(Fact.TRANSACTION_ON_MYSQL) || (has(Fact.IN_TRANSACTION) && !has(Fact.READ_ONLY))) {
            return Reason.TRANSACTION;
        } else if (has(Fact.DIVERGED)) {
            return Reason.SESSION_STATE;
        } else if (user.readsEverything() && mentions.tables().stream().anyMatch(Router::isMetadata)) {
            return Reason.METADATA;
        }
        return when(mentions.allColumns() && mentions.tables().stream().anyMatch(omitsColumns), Reason.NOT_REPLICATED);
    }

    private static boolean isMetadata(TableName name) {
        return name.database().equalsIgnoreCase(SessionState.INFORMATION_SCHEMA);
    }

    private @Nullable Reason forShow(ShowSubject subject) {
        return switch (subject) {
            case REPLICA_STATUS, SLAVE_STATUS, PROCESSLIST -> null;
            case WARNINGS, NO_WARNINGS -> when(has(Fact.LAST_STATEMENT_ON_MYSQL), Reason.SESSION_STATE);
            case VARIABLES -> when(user.readsEverything() && has(Fact.CONNECTED), Reason.METADATA);
            default -> when(user.readsEverything(), Reason.METADATA);
        };
    }

    private boolean changesMySqlSession(ClientStatement body) {
        if (body instanceof ClientStatement.SetVariables set) {
            // What is asked for the next transaction waits here, to be handed over with it.
            boolean forNextTransaction =
                    set.assignments().get(0) instanceof Assignment.TransactionMode mode && !mode.forSession();
            return isOnMySql() || (has(Fact.CONNECTED) && !forNextTransaction);
        } else if (body instanceof ClientStatement.Evaluate evaluate) {
            return !evaluate.expressions().isEmpty();
        } else if (body instanceof ClientStatement.Named || body instanceof ClientStatement.LockForReading) {
            return user.forwardsUnchecked();
        }
        return has(Fact.CONNECTED)
                && (body instanceof ClientStatement.Use
                        || (body instanceof ClientStatement.Unlock && user.forwardsUnchecked()));
    }

    private boolean isOnMySql() {
        return has(Fact.TRANSACTION_ON_MYSQL) || has(Fact.DIVERGED);
    }

    private boolean has(Fact fact) {
        return facts.contains(fact);
    }

    private static @Nullable Reason when(boolean condition, Reason reason) {
        return condition ? reason : null;
    }
}
