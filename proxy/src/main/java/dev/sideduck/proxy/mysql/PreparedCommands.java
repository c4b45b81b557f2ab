package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.proxy.engine.ClientSession;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.proxy.forward.RemoteStatement;
import dev.sideduck.proxy.forward.SessionLookups;
import dev.sideduck.proxy.forward.Upstream;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers the COM_STMT family for one session. Each execution is routed anew. */
final class PreparedCommands implements AutoCloseable {
    private final ClientSession session;
    private final SessionState state;
    private final @Nullable Upstream upstream;
    private final @Nullable SessionLookups lookups;
    private final Responder responder;
    private final PreparedStatements statements;
    private final Consumer<ParsedStatement> onStart;
    private volatile @Nullable RowCursor fetching;

    PreparedCommands(
            ClientSession session,
            @Nullable Upstream upstream,
            @Nullable SessionLookups lookups,
            Responder responder,
            MySqlLimits limits,
            Consumer<ParsedStatement> onStart) {
        this.session = session;
        this.state = session.state();
        this.upstream = upstream;
        this.lookups = lookups;
        this.responder = responder;
        this.statements = new PreparedStatements(limits);
        this.onStart = onStart;
    }

    /** May be called from any thread. */
    void cancelFetch() {
        RowCursor cursor = fetching;
        if (cursor != null) {
            cursor.cancel();
        }
    }

    @Nullable
    Rows cached(Command.Execute execute) {
        PreparedStatement statement = statements.get(execute.statement());
        return !execute.cursor() && statement.isIdle() && statement.remote().sql().length <= Engine.SHORT_STATEMENT
                ? session.cached(statement.parsed(), values(statement.bind(execute)))
                : null;
    }

    boolean closeIfIdle(int id) {
        boolean idle = statements.get(id).isIdle();
        if (idle) {
            statements.remove(id);
        }
        return idle;
    }

    void answer(Command command) {
        try {
            dispatch(command);
        } finally {
            statements.settle();
        }
    }

    private void dispatch(Command command) {
        if (command instanceof Command.Prepare prepare) {
            prepare(prepare.sql());
        } else if (command instanceof Command.Execute execute) {
            execute(statements.get(execute.statement()), execute);
        } else if (command instanceof Command.Fetch fetch) {
            fetch(statements.get(fetch.statement()), fetch.rows());
        } else if (command instanceof Command.LongData data) {
            statements.append(data);
        } else if (command instanceof Command.ResetStatement reset) {
            PreparedStatement statement = statements.get(reset.statement());
            statement.reset();
            closeRemoteCursor(statement);
            responder.ok();
        } else if (command instanceof Command.CloseStatement close) {
            PreparedStatement statement = statements.remove(close.statement());
            if (statement != null && upstream != null) {
                upstream().release(statement.remote());
            }
        }
    }

    private void prepare(byte[] sql) {
        int id = statements.nextId();
        ParsedStatement statement = SqlBytes.parse(sql, session);
        RemoteStatement remote = new RemoteStatement(sql, state.database());
        Description description = session.describe(statement);
        Description known = description != null
                ? description
                : new Description(List.of(), statement.source().parameterCount());
        // Once the client has been told of the statement, it is too late to find that there is no room for it.
        statements.put(id, new PreparedStatement(session.remember(statement), remote, known));
        Prepared onMySql = null;
        boolean told = false;
        try {
            if (description != null) {
                responder.prepared(id, description);
                told = true;
            } else {
                onMySql = upstream().prepare(remote, id);
                told = onMySql != null;
            }
        } finally {
            if (!told) {
                statements.remove(id);
            }
        }
        if (onMySql != null) {
            statements.get(id).parameterCount(onMySql.parameters());
        }
    }

    private void execute(PreparedStatement prepared, Command.Execute execute) {
        ParsedStatement statement = prepared.parsed();
        onStart.accept(statement);
        prepared.closeCursor();
        closeRemoteCursor(prepared);
        List<Parameter> parameters = prepared.bind(execute);
        Outcome outcome;
        try {
            outcome = session.run(
                    statement,
                    () -> values(parameters),
                    new SentStatement(
                            () -> upstream().execute(prepared.remote(), parameters, execute.cursor()),
                            () -> execute.cursor()
                                    ? null
                                    : Objects.requireNonNull(lookups)
                                            .run(prepared.remote().sql(), parameters)));
        } catch (QueryException e) {
            // MySQL has sent the columns by then, and only so does Connector/J report a timeout as one.
            if (e.code() == ErrorCode.INTERRUPTED
                    && !execute.cursor()
                    && !prepared.columns().isEmpty()) {
                responder.beginRows(prepared.columns());
            }
            throw e;
        }
        if (outcome instanceof Outcome.Answered answered && execute.cursor()) {
            prepared.open(new RowCursor(answered.rows(), state.format(), state.cancellation()));
            responder.cursorOpened(answered.rows().columns());
        } else {
            responder.answer(outcome, true, 0);
        }
    }

    /** For a statement that went to MySQL. */
    private Upstream upstream() {
        return Objects.requireNonNull(upstream);
    }

    private void fetch(PreparedStatement statement, long rows) {
        if (statement.remote().hasCursor()) {
            upstream().fetch(statement.remote(), rows);
            return;
        }
        RowCursor cursor = statement.cursor();
        fetching = cursor;
        boolean more = false;
        try {
            more = responder.fetch(cursor, rows);
        } finally {
            fetching = null;
            if (!more) {
                statement.closeCursor();
            }
        }
    }

    private void closeRemoteCursor(PreparedStatement statement) {
        if (statement.remote().hasCursor()) {
            upstream().closeCursor(statement.remote());
        }
    }

    private List<Value> values(List<Parameter> parameters) {
        return ParameterValues.of(parameters, state.preferences().clientCharset());
    }

    @Override
    public void close() {
        statements.close();
    }
}
